-- A file that was sent to a stream, or a stretch of one partition of its topic.
create table intake_batch (
    stream         text        not null,
    id             text        not null,
    position       bigint generated always as identity,
    name           text        not null,
    format         text        not null,
    uri            text        not null,
    checksum       text,
    size_bytes     bigint      not null,
    rule_version   int         not null,
    status         text        not null,
    record_count   bigint      not null,
    published_line bigint      not null default -1,
    failure        text,
    notices        text[]      not null default '{}',
    sketch         bigint[],
    received_at    timestamptz not null,
    received_by    text        not null,
    primary key (stream, id)
);
create index intake_batch_in_order on intake_batch (stream, position);
create index intake_batch_waiting on intake_batch (stream, position) where status = 'ACCEPTED';
create index intake_batch_by_sketch on intake_batch using gin (sketch) where sketch is not null;
