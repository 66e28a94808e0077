create table reconciliation (
    id                bigint generated always as identity primary key,
    source            text        not null,
    -- Empty for all of them.
    tables            text[]      not null,
    requested_by      text        not null,
    requested_at      timestamptz not null default now(),
    -- The reconciliation whose unexplained rows this one checks again, after this sync.
    heals             bigint      unique references reconciliation,
    sync_id           bigint      references sync_job,
    status            text        not null default 'RUNNING',
    started_at        timestamptz,
    ended_at          timestamptz,
    table_count       int         not null default 0,
    verdict           text,
    unexplained_count bigint,
    cause             text
);
create index reconciliation_by_source on reconciliation (source, id);
create index reconciliation_running on reconciliation (id) where status = 'RUNNING';

-- The position at which each stage was seen to have passed the source's.
create table reconciliation_leg (
    reconciliation_id bigint not null references reconciliation,
    place             int    not null,
    stage             text   not null,
    lsn               text   not null,
    primary key (reconciliation_id, place)
);

-- Those of a reconciliation stay with it. Of the periodic ones, a day's are kept.
create table canary (
    source            text        not null,
    target            text        not null,
    reconciliation_id bigint      references reconciliation,
    sent_at           timestamptz not null,
    marker_reason     text,
    insert_millis     bigint,
    update_millis     bigint,
    delete_millis     bigint,
    marker_millis     bigint
);
create index canary_by_source on canary (source, target, sent_at);
create index canary_by_reconciliation on canary (reconciliation_id) where reconciliation_id is not null;

-- Sealed, because the days in a finding are values of a column.
create table reconciliation_finding (
    reconciliation_id bigint not null references reconciliation,
    table_id          text   not null,
    target            text   not null,
    sealed_finding    bytea  not null,
    primary key (reconciliation_id, table_id, target)
);

create table reconciliation_difference (
    reconciliation_id bigint not null,
    id                bigint generated always as identity,
    table_id          text   not null,
    target            text   not null,
    kind              text   not null,
    explanation       text   not null,
    columns           text[] not null,
    record_id         bigint,
    sealed_key        bytea  not null,
    primary key (reconciliation_id, id)
);
