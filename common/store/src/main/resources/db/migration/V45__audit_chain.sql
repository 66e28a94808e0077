-- Each entry's hash is keyed, and covers the entry and the link that its predecessor left.
alter table audit_entry
    alter id drop identity,
    alter at drop default,
    add hash bytea not null;

create index audit_entry_by_actor on audit_entry (actor, id);
create index audit_entry_by_action on audit_entry (action, id);

-- The newest entry's number and link. Older links are kept nowhere, so a trail that was cut off cannot be given a head.
create table audit_head (
    only_row boolean primary key default true check (only_row),
    id       bigint not null,
    link     bytea  not null
);

create function refuse_rewriting() returns trigger language plpgsql as $$
begin
    raise insufficient_privilege using message = 'The audit trail is append-only';
end $$;

create trigger append_only before update or delete or truncate on audit_entry
    for each statement execute function refuse_rewriting();
create trigger append_only before delete or truncate on audit_head
    for each statement execute function refuse_rewriting();
