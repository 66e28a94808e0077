-- What a settlement was when it was made. Its events are pinned in the target.
create table settlement (
    stream      text        not null,
    name        text        not null,
    target      text        not null,
    author      text        not null,
    settled_at  timestamptz not null,
    event_count bigint      not null,
    -- The records that were still held, by their reason codes.
    held_causes text[]      not null,
    held_counts bigint[]    not null,
    primary key (stream, name)
);
