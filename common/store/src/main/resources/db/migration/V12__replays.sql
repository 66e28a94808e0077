create table replay_job (
    id            bigint generated always as identity primary key,
    repair_id     bigint,
    requested_by  text        not null,
    requested_at  timestamptz not null default now(),
    status        text        not null,
    cause         text,
    rate          int         not null,
    -- The rate limit, which holds for all workers together.
    next_claim_at timestamptz not null default now(),
    finished_at   timestamptz,
    -- Tasks by state, once they no longer change.
    final_counts  jsonb
);
create index replay_job_unfinished on replay_job (next_claim_at) where finished_at is null;
create index replay_job_by_repair on replay_job (repair_id, id);

-- One record of one job. A task is active while it has a due time: when it may be tried, when its lease ends, or
-- 'infinity' once only the receipts are missing.
create sequence replay_lease_token;
create table replay_task (
    job_id    bigint  not null,
    record_id bigint  not null,
    due_at    timestamptz,
    token     bigint,
    attempts  int     not null default 0,
    trial     boolean not null default false,
    state     text    not null,
    remark    text,
    primary key (job_id, record_id)
);
create unique index replay_task_active on replay_task (record_id) where due_at is not null;
create index replay_task_due on replay_task (job_id, trial, due_at) where due_at is not null;

create index replay_task_trial on replay_task (job_id) where trial;

-- An active task follows its record in the same statement, whoever moves the record. It ends when the record leaves
-- the replay, and starts afresh, with its lease fenced off, when the source repeats the row.
create function tasks_follow_records() returns trigger language plpgsql as $$
begin
    execute $update$
        update replay_task t
        set state = case when r.status = 'APPROVED' then 'QUEUED'
                         when r.status <> 'QUARANTINED' then r.status
                         when t.attempts = 0 then 'CANCELLED'
                         else 'FAILED' end,
            due_at = case when r.status = 'APPROVED' then now() end,
            attempts = case when r.status = 'APPROVED' then 0 else t.attempts end,
            token = null,
            remark = r.remark
        from new_rows r
        where t.record_id = r.id and t.due_at is not null
          and (r.status in ('QUARANTINED', 'REPLAYED', 'SUPERSEDED', 'ERASED') or r.status = 'APPROVED' and r.replay_due)
    $update$;
    return null;
end $$;

create trigger tasks_follow_records after update on held_record
    referencing new table as new_rows for each statement execute function tasks_follow_records();
