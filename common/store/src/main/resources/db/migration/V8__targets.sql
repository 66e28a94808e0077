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

-- The last barrier that a target has seen on every partition. Lately, it has covered so many seconds of the source's
-- time in so many of its own.
create table target_progress (
    source           text        not null,
    target           text        not null,
    version          bytea       not null,
    complete_through timestamptz not null,
    moved_at         timestamptz not null default now(),
    covered_seconds  float8      not null default 0,
    spent_seconds    float8      not null default 0,
    primary key (source, target)
);

-- What a sum is still worth after a pause, so that about the last minute counts. The bound keeps it from underflow.
create function faded(seconds float8, pause interval) returns float8 language sql immutable
    return (seconds * exp(-least(greatest(extract(epoch from pause)::float8, 0) / 60, 20)))::numeric(20, 6);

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
