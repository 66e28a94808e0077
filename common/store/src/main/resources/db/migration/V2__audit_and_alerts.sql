create table audit_entry (
    id      bigint generated always as identity primary key,
    at      timestamptz not null default now(),
    actor   text        not null,
    action  text        not null,
    subject text        not null,
    detail  text        not null
);
create index audit_entry_by_subject on audit_entry (subject, id);

create table alert (
    id              bigint generated always as identity primary key,
    source          text        not null,
    code            text        not null,
    message         text        not null,
    raised_at       timestamptz not null default now(),
    acknowledged_at timestamptz,
    acknowledged_by text,
    cleared_at      timestamptz
);
create unique index alert_open on alert (source, code) where cleared_at is null;
