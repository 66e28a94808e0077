-- Records that were held for the same reasons under the same rules. The target is empty unless one refused them.
create table held_group (
    id           int generated always as identity primary key,
    source       text   not null,
    table_id     text   not null,
    stage        text   not null,
    target       text   not null,
    reason_codes text[] not null,
    rule_version text   not null,
    owner        text   not null,
    reasons      jsonb  not null,
    sealed_note  bytea,
    note_author  text,
    noted_at     timestamptz,
    unique (source, table_id, stage, target, reason_codes, rule_version)
);

-- What changes about a held record. It is kept narrow, because a bulk action rewrites every row that it touches.
-- The tables around it have no foreign keys to it: checking them would halve the rate of a flood.
create sequence held_record_id;
create table held_record (
    id            bigint      primary key,
    first_seen_at timestamptz not null default now(),
    changed_at    timestamptz not null default now(),
    repair_id     bigint,
    group_id      int         not null,
    revision      int         not null,
    attempts      int         not null default 0,
    payload_bytes int         not null,
    -- An approved repair must be sent again, because the source has repeated the row.
    replay_due    boolean     not null default false,
    status        text        not null default 'QUARANTINED',
    event_id      text        not null,
    version       bytea       not null,
    key_hash      bytea       not null,
    payload_hash  bytea       not null,
    -- Under what targets report an event. For a table's row they use key_hash.
    receipt_key   bytea,
    remark        text
);
create index held_record_by_group on held_record (group_id, status, id);
create index held_record_by_key on held_record (key_hash);
create index held_record_by_receipt on held_record (receipt_key) where receipt_key is not null;
create index held_record_replay_due on held_record (id) where replay_due;

-- The evidence, which never changes. When the source repeats the row, its newest message is kept beside the first.
create table held_payload (
    record_id      bigint primary key,
    schema_version int,
    source_batch   text,
    raw_uri        text,
    reasons        text   not null,
    sealed_key     bytea,
    sealed_message bytea  not null,
    sealed_repeat  bytea
);
create index held_payload_by_batch on held_payload (source_batch, record_id) where source_batch is not null;
alter table held_payload alter sealed_message set storage external, alter sealed_repeat set storage external;

-- The first 64 bits of the keyed hashes of event ids, and of the fields that a contract opens for lookup.
create table held_lookup (
    hash      bigint not null,
    record_id bigint not null
);
create index held_lookup_by_hash on held_lookup (hash);

-- Keys whose records must be compared with their receipts again.
create table confirmation_due (
    id       bigint generated always as identity primary key,
    key_hash bytea not null
);

create table held_arrival (
    group_id int         not null,
    hour     timestamptz not null,
    records  bigint      not null,
    last_at  timestamptz not null,
    primary key (group_id, hour)
);

-- Changes to the number of records by group and status. Writers only append, so they never wait for each other, and
-- the sums are exact in every snapshot. The replay worker folds the rows together.
create table held_tally (
    group_id int    not null,
    status   text   not null,
    records  bigint not null
);

create function tally_opened() returns trigger language plpgsql as $$
begin
    insert into held_tally select group_id, status, count(*) from new_rows group by 1, 2;
    insert into held_arrival as a
    select group_id, date_trunc('hour', first_seen_at, 'UTC'), count(*), max(first_seen_at)
    from new_rows group by 1, 2 order by 1, 2
    on conflict (group_id, hour) do update
    set records = a.records + excluded.records, last_at = greatest(a.last_at, excluded.last_at);
    return null;
end $$;

create function tally_moved() returns trigger language plpgsql as $$
begin
    insert into held_tally
    select group_id, status, sum(change)
    from (select group_id, status, 1 as change from new_rows union all select group_id, status, -1 from old_rows) moves
    group by 1, 2 having sum(change) <> 0;
    return null;
end $$;

create trigger tally_opened after insert on held_record
    referencing new table as new_rows for each statement execute function tally_opened();
create trigger tally_moved after update on held_record
    referencing old table as old_rows new table as new_rows for each statement execute function tally_moved();
