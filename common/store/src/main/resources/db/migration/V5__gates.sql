-- Each time that a gate has tripped for a source. It stays open until a person releases it.
create table gate_trip (
    id             bigint generated always as identity primary key,
    gate           text        not null,
    source         text        not null,
    action         text        not null,
    cause          text        not null,
    tripped_at     timestamptz not null default now(),
    released_at    timestamptz,
    released_by    text,
    release_reason text,
    -- The gate passes over records that were judged before this.
    quiet_until    timestamptz
);
create unique index gate_trip_open on gate_trip (source, gate) where released_at is null;
create index gate_trip_by_source on gate_trip (source, gate, id);
