-- Where each source's stream is. The position's columns are null until its slot exists.
create table source_state (
    source          text primary key,
    slot            text      not null,
    phase           text      not null,
    epoch           int       not null default 0,
    system_id       bigint,
    timeline        int,
    publication_oid bigint,
    lsn             bigint,
    committed_at    timestamptz,
    -- Transactions that were streamed, and that queries at the source could not see yet.
    unseen_xids     int[]     not null default '{}'
);

-- The latest measure of the log that a source keeps for its slot.
create table source_wal (
    source           text primary key,
    restart_lsn      bigint      not null,
    confirmed_lsn    bigint      not null,
    current_lsn      bigint      not null,
    budget_bytes     bigint      not null,
    bytes_per_second bigint      not null,
    measured_at      timestamptz not null
);

-- Every table that a source's globs match.
create table source_table (
    source         text    not null,
    table_id       text    not null,
    oid            bigint  not null,
    refusal        text,
    target_name    text    unique,
    schema_version int     not null default 0,
    left_out       text[]  not null default '{}',
    -- What the catalog last said, as JSON. Some differences call for a sync, and so does null.
    facts          text,
    retired        boolean not null default false,
    primary key (source, table_id)
);

create table sync_job (
    id           bigint generated always as identity primary key,
    source       text        not null,
    requested_by text        not null,
    reason       text        not null,
    paused       boolean     not null default false,
    requested_at timestamptz not null default now()
);

-- One table's share of a job. Markers and arrivals carry this id.
create table table_sync (
    id             bigint generated always as identity primary key,
    job_id         bigint not null references sync_job,
    source         text   not null,
    table_id       text   not null,
    range_column   text,
    -- Sealed, since they are keys.
    range_from     bytea,
    range_to       bytea,
    shape_only     boolean not null,
    -- Whether the targets are wrong without it.
    required       boolean not null,
    status         text   not null default 'WAITING',
    floor          bytea,
    floor_at       timestamptz,
    schema_version int,
    -- The table's columns and files at the floor, which every chunk must find again.
    layout         text,
    targets        text[] not null default '{}',
    slots_total    bigint not null default 0,
    slots_read     bigint not null default 0,
    rows_read      bigint not null default 0,
    bytes_read     bigint not null default 0,
    started_at     timestamptz,
    ended_at       timestamptz
);
create index table_sync_by_job on table_sync (job_id);
create index table_sync_by_table on table_sync (source, table_id, id);
create index table_sync_cancelled on table_sync (source) where status = 'CANCELLED' and required;
create index table_sync_open on table_sync (source) where status in ('WAITING', 'READING', 'SENT');

-- What is left to read. A slot is a row's place in a table's file; a chunk that Kafka has is deleted.
create table sync_chunk (
    sync_id    bigint not null references table_sync,
    part_oid   bigint not null,
    first_slot bigint not null,
    end_slot   bigint not null,
    primary key (sync_id, part_oid, first_slot)
);
