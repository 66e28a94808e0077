-- Held records that lack the values of fields with 'store: false'. A replay fetches them from the archive, which keeps
-- the segments around raw_time for as long as the record is open.
create table held_kept_out (
    record_id bigint primary key,
    source    text        not null,
    raw_time  timestamptz not null,
    fields    jsonb       not null
);

create index held_kept_out_by_time on held_kept_out (source, raw_time);
