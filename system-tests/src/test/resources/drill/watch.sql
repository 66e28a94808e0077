-- Notes in the target every write that puts an older order over a newer one, or brings a deleted one back.
-- A sync may read a row ahead of the stream, so what follows a synced row is excused.
create schema drill;
create table drill.last_seen (id int primary key, revision bigint, synced boolean, deleted boolean);
create table drill.regressions (id int, had bigint, got bigint);

create function drill.watch() returns trigger language plpgsql as $$
begin
    if tg_op = 'DELETE' then
        update drill.last_seen set deleted = true where id = old.id;
        return null;
    end if;
    insert into drill.regressions
    select id, revision, new.revision from drill.last_seen
    where id = new.id and not synced and (new.revision < revision or deleted and new.revision = revision);
    insert into drill.last_seen
    values (new.id, new.revision, exists (select from lazaret.syncs where substr(floor, 1, 16) = substr(new._lz_version, 1, 16)), false)
    on conflict (id) do update set revision = excluded.revision, synced = excluded.synced, deleted = false;
    return null;
end $$;
create trigger watch after insert or update or delete on shop_public.orders for each row execute function drill.watch();
