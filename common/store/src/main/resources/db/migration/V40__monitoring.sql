-- What the webhook has yet to be told. A notice is written with the change that it tells of, and deleted once delivered.
create table alert_notice (
    id         bigint generated always as identity primary key,
    alert_id   bigint      not null references alert on delete cascade,
    event      text        not null,
    created_at timestamptz not null default now(),
    due_at     timestamptz not null default now(),
    attempts   int         not null default 0,
    failure    text
);

-- The processes of the last day. One runs until its time is up, which it keeps putting off.
create table process (
    instance      text primary key,
    services      text[]      not null,
    started_at    timestamptz not null default now(),
    seen_at       timestamptz not null default now(),
    runs_until    timestamptz not null,
    kafka_lost_at timestamptz
);

-- How far each target was behind, at the worst, by the minute.
create table lag_sample (
    source            text        not null,
    target            text        not null,
    minute            timestamptz not null,
    worst_lag_seconds real        not null,
    primary key (source, target, minute)
);
