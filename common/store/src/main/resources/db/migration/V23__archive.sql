-- The manifest. Everything else refers to a segment by its id, so a rewritten file can take the place of the old one.
-- The offsets are by partition, from 0: the segment holds every record but the barriers in [from, to).
create table archive_segment (
    id           bigint generated always as identity primary key,
    source       text        not null,
    name         text        not null,
    size_bytes   int         not null,
    sha256       text        not null,
    records      bigint      not null,
    raw_bytes    bigint      not null,
    topic_id     text        not null,
    from_offsets bigint[]    not null,
    to_offsets   bigint[]    not null,
    -- No record in it comes after a barrier higher than this.
    barrier      bytea       not null,
    first_time   timestamptz,
    last_time    timestamptz,
    written_at   timestamptz not null default now()
);
create index archive_segment_by_source on archive_segment (source, id);
create index archive_segment_by_age on archive_segment (written_at);

-- What a segment holds of one table, or of one batch of events. Markers have no time.
create table archive_part (
    segment_id bigint not null references archive_segment on delete cascade,
    table_id   text   not null,
    batch_uri  text   not null,
    first_time timestamptz,
    last_time  timestamptz,
    first_line bigint not null,
    last_line  bigint not null,
    primary key (segment_id, table_id, batch_uri)
);

-- The stretch of each partition that the archive holds without a hole.
create table archive_extent (
    source       text   not null,
    partition    int    not null,
    topic_id     text   not null,
    whole_from   bigint not null,
    next_offset  bigint not null,
    barrier      bytea  not null,
    -- Nothing that comes after a higher barrier is lacking. Null while nothing at all is.
    lost_through bytea,
    primary key (source, partition)
);

-- While somebody waits for the newest records, segments are written at once.
create table archive_demand (
    source text primary key,
    until  timestamptz not null
);

-- Files that the manifest does not list, yet or any more. Whatever a crash leaves behind is named here.
create table archive_stray (
    name         text primary key,
    delete_after timestamptz not null
);

-- Both kinds of replay draw their ids from one sequence.
create table archive_replay (
    id            bigint primary key default nextval('replay_job_id_seq'),
    source        text        not null,
    table_id      text,
    key_column    text,
    sealed_bounds bytea,
    time_from     timestamptz,
    time_to       timestamptz,
    -- The halted readers that it lets go on, and the last barrier that they all had.
    gap_of        text[]      not null,
    from_barrier  bytea,
    -- Where validation stood when it was asked for. Later records come by themselves.
    topic_id      text        not null,
    end_offsets   bigint[]    not null,
    rate          int,
    requested_by  text        not null,
    requested_at  timestamptz not null default now(),
    status        text        not null default 'RUNNING',
    cause         text,
    finished_at   timestamptz,
    segments      bigint,
    segments_done bigint      not null default 0,
    -- The last segment that is done, and how far the next one is.
    after_segment bigint      not null default 0,
    done_offsets  bigint[]    not null default '{}',
    sent          bigint      not null default 0,
    repaired      bigint      not null default 0,
    held          bigint      not null default 0,
    dropped       bigint      not null default 0
);
create index archive_replay_running on archive_replay (id) where status = 'RUNNING';
