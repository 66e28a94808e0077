-- Who owns a source just now. The token rises with each new holder, and fences the one before.
create table lease (
    name       text primary key,
    holder     text        not null,
    token      bigint      not null,
    expires_at timestamptz not null
);

-- Where each reader of a topic is, for readers whose effects are in this database.
create table reader_offset (
    reader      text   not null,
    partition   int    not null,
    topic_id    text   not null,
    next_offset bigint not null,
    primary key (reader, partition)
);

-- What keeps a source or stream from flowing, by the component that says so.
create table obstacle (
    source     text        not null,
    component  text        not null,
    kind       text        not null,
    cause      text        not null,
    since      timestamptz not null default now(),
    renewed_at timestamptz not null default now(),
    primary key (source, component)
);

-- Every shape that a table has had.
create table table_schema (
    source        text        not null,
    table_id      text        not null,
    version       int         not null,
    column_names  text[]      not null,
    source_types  text[]      not null,
    types         text[]      not null,
    nullable      boolean[]   not null,
    key           text[]      not null,
    registered_at timestamptz not null default now(),
    primary key (source, table_id, version)
);

-- A target has swept after a sync, so the whole sync is readable there.
create table sync_arrival (
    sync_id    bigint      not null,
    target     text        not null,
    arrived_at timestamptz not null default now(),
    primary key (sync_id, target)
);
