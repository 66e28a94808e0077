-- Iceberg's JDBC catalog, laid out as every engine expects it. A catalog has the name of its target.
create table iceberg_tables (
    catalog_name               text not null,
    table_namespace            text not null,
    table_name                 text not null,
    metadata_location          text,
    previous_metadata_location text,
    iceberg_type               text,
    primary key (catalog_name, table_namespace, table_name)
);

create table iceberg_namespace_properties (
    catalog_name   text not null,
    namespace      text not null,
    property_key   text not null,
    property_value text,
    primary key (catalog_name, namespace, property_key)
);

-- The rest is the commit log of Iceberg targets. A reader is one source on its way into one target, as in reader_offset.

-- A draft is a file that describes the table's next snapshot. It is named here until that snapshot is known to exist.
create table lake_table (
    reader    text        not null,
    role      text        not null,
    name      text        not null,
    uuid      uuid        not null,
    draft     text,
    tended_at timestamptz not null default now(),
    primary key (reader, role)
);

create table lake_partition (
    reader  text  not null,
    number  int   not null,
    highest bytea not null,
    barrier bytea,
    through timestamptz,
    primary key (reader, number)
);

create table lake_sync (
    reader   text    not null,
    table_id text    not null,
    sync_id  bigint  not null,
    floor    bytea   not null,
    floor_at timestamptz not null,
    ended_on int[]   not null default '{}',
    swept    boolean not null default false,
    reported boolean not null default false,
    primary key (reader, table_id, sync_id, floor)
);
create index on lake_sync (reader) where not reported;

create table lake_line (
    reader    text   not null,
    batch     text   not null,
    partition int    not null,
    highest   bigint not null,
    primary key (reader, batch, partition)
);

-- Receipts and counts wait here until their snapshots exist.
create table lake_receipt (
    reader   text    not null,
    table_id text    not null,
    key_hash bytea   not null,
    version  bytea   not null,
    deleted  boolean not null
);
create index on lake_receipt (reader);

create table lake_count (
    reader     text    not null,
    day        date    not null,
    batch      text    not null,
    synced     boolean not null,
    applied    bigint  not null,
    superseded bigint  not null,
    duplicate  bigint  not null,
    refused    bigint  not null,
    reported   boolean not null default false,
    primary key (reader, day, batch, synced)
);
create index on lake_count (reader) where not reported;
