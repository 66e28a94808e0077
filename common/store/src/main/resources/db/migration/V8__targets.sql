-- What a target held for a key when it last had reason to say so: a hold was released, or a repair arrived.
create table receipt (
    source      text        not null,
    key_hash    bytea       not null,
    target      text        not null,
    table_id    text        not null,
    version     bytea       not null,
    deleted     boolean     not null,
    received_at timestamptz not null default now(),
    primary key (source, key_hash, target)
);

create index receipt_by_time on receipt (received_at);

-- The last barrier that a target has seen on every partition.
create table target_progress (
    source           text        not null,
    target           text        not null,
    version          bytea       not null,
    complete_through timestamptz not null,
    primary key (source, target)
);

-- A copy of the counts that each target commits with its rows. The batch is empty outside a stream's batches.
create table target_count (
    source     text    not null,
    batch      text    not null,
    target     text    not null,
    day        date    not null,
    synced     boolean not null,
    applied    bigint  not null,
    superseded bigint  not null,
    duplicate  bigint  not null,
    refused    bigint  not null,
    primary key (source, batch, target, day, synced)
);
