create table erasure (
    id               bigint generated always as identity primary key,
    source           text        not null,
    kind             text        not null,
    tables           text[]      not null,
    digest           text        not null,
    -- What is to be erased. It is cleared when the erasure ends, and only digests remain.
    sealed_criterion bytea,
    reason           text        not null,
    requested_by     text        not null,
    requested_at     timestamptz not null default now(),
    status           text        not null default 'PREVIEWING',
    cause            text,
    decided_by       text,
    decided_at       timestamptz,
    finished_at      timestamptz,
    -- Lazaret's own stores have been searched for the present status, and only the targets are waited for.
    searched         boolean     not null default false,
    found            jsonb,
    removed          jsonb,
    leftovers        jsonb       not null default '[]'
);
create index erasure_at_work on erasure (id) where status in ('PREVIEWING', 'ERASING');

-- What must never come back. Marks are added under one lock, so their ids commit in order.
create table erasure_mark (
    id         bigint generated always as identity primary key,
    erasure_id bigint  not null references erasure,
    source     text    not null,
    table_id   text    not null,
    fields     text[]  not null,
    of_subject boolean not null,
    digest     bytea   not null
);
create index erasure_mark_by_source on erasure_mark (source, erasure_id);

-- What a target must count or remove. A removal is done once the reader of every partition has had its turn.
create table erasure_order (
    erasure_id bigint  not null references erasure,
    target     text    not null,
    removes    boolean not null,
    done_on    int[]   not null default '{}',
    done       boolean not null default false,
    rows       bigint  not null default 0,
    refusal    text,
    primary key (erasure_id, target, removes)
);
create index erasure_order_open on erasure_order (target) where not done;

create table erased_record (
    erasure_id bigint not null references erasure,
    record_id  bigint not null,
    primary key (erasure_id, record_id)
);

-- Files that brought an erased record again.
create table file_to_scrub (
    stream text not null,
    batch  text not null,
    primary key (stream, batch)
);

create table legal_hold (
    id          bigint generated always as identity primary key,
    source      text        not null,
    reason      text        not null,
    placed_by   text        not null,
    placed_at   timestamptz not null default now(),
    released_by text,
    released_at timestamptz
);
create view legally_held as select source from legal_hold where released_at is null;

alter table intake_batch add file_removed boolean not null default false;

-- Its records are gone, and with them the values that people typed into it.
alter table repair add forgotten boolean not null default false;

-- A settled row whose repair or drop still stands in a target is looked at again then.
alter table held_record add kept_until timestamptz;
