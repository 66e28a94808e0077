-- What validation made of the raw records, committed with its offsets. A row with no reason counts records; a row with
-- one counts those among them that had this reason.
create table validation_count (
    source       text        not null,
    minute       timestamptz not null,
    table_id     text        not null,
    batch        text        not null,
    from_sync    boolean     not null,
    rule_version int         not null,
    outcome      text        not null,
    reason       text        not null,
    -- Of capture or intake. It is earlier than the minute for records that waited in the raw topic.
    day          date        not null,
    records      bigint      not null,
    schema_version int       not null,
    primary key (source, minute, table_id, batch, from_sync, rule_version, outcome, reason, day, schema_version)
) with (fillfactor = 80);
create index validation_count_by_batch on validation_count (source, batch) where batch <> '';

-- How far validation has come on each partition of a source.
create table validation_progress (
    source          text  not null,
    partition       int   not null,
    highest_version bytea,
    barrier_version bytea,
    barrier_through timestamptz,
    primary key (source, partition)
);

-- The edition of the contracts for records below an offset. It is stored before they are judged, and deleted when they
-- are committed, so that a record which a crash brings round again gets the verdict that it had.
create table validation_claim (
    source       text   not null,
    partition    int    not null,
    below_offset bigint not null,
    edition      int    not null,
    primary key (source, partition, below_offset)
);

-- The last line of each batch that validation has judged. What intake sends again after a crash lies at or below it.
create table validation_line (
    source text   not null,
    batch  text   not null,
    line   bigint not null,
    primary key (source, batch)
);
