-- What a person wants done to held records. People type values into patches, reasons and comments, so those are sealed.
create table repair (
    id             bigint generated always as identity primary key,
    digest         text        not null,
    action         text        not null,
    status         text        not null,
    group_ids      int[]       not null,
    sealed_remedy  bytea       not null,
    sealed_reason  bytea       not null,
    author         text        not null,
    proposed_at    timestamptz not null,
    will_pass      int         not null,
    still_fail     int         not null,
    superseded     int         not null,
    skipped        int         not null,
    standing_until timestamptz,
    decided_by     text,
    decided_at     timestamptz,
    sealed_comment bytea,
    withdrawn_by   text,
    withdrawn_at   timestamptz
);
create index repair_by_status on repair (status, id);
create index repair_standing on repair (standing_until) where standing_until is not null;

-- Every record that a repair was meant for, with what the preview found and the revision that it made.
create table repair_member (
    repair_id     bigint      not null,
    record_id     bigint      not null,
    added_at      timestamptz not null default now(),
    -- It came after the approval, and a standing repair took it.
    standing      boolean     not null,
    forecast      text        not null,
    remark        text,
    rule_version  text,
    input_hash    bytea       not null,
    sealed_output bytea,
    primary key (repair_id, record_id)
);
create index repair_member_by_record on repair_member (record_id);
create index repair_member_exceptions on repair_member (repair_id, forecast, record_id) where forecast <> 'PASSES';
