-- A shadow is listed in lazaret.tables, and here among the mappings, with ':shadow' after its source. Whoever changes
-- these rows raises the live table's revision.

create table lazaret.mappings (
  source   text not null,
  table_id text not null,
  mapping  text not null,
  primary key (source, table_id)
);

create table lazaret.shadows (
  source       text    not null,
  table_id     text    not null,
  id           bigint  not null,
  rule_version int,
  promoted     boolean not null default false,
  primary key (source, table_id)
);

create function lazaret.drop_shadow(of_source text, of_table text) returns void language plpgsql as $$
declare
  shadow lazaret.tables;
begin
  update lazaret.tables set revision = revision + 1 where source = of_source and table_id = of_table;
  select * into shadow from lazaret.tables where source = of_source || ':shadow' and table_id = of_table;
  if found then
    execute format('drop table if exists %I.%I', shadow.schema_name, shadow.table_name);
    perform lazaret.forget(shadow.number);
  end if;
  delete from lazaret.mappings where source = of_source || ':shadow' and table_id = of_table;
  delete from lazaret.shadows where source = of_source and table_id = of_table;
end
$$;

-- The table and its shadow trade names, views, grants and places in Lazaret. It says whether their holds differed.
create function lazaret.swap_shadow(of_source text, of_table text) returns boolean language plpgsql as $$
declare
  live       lazaret.tables;
  shadow     lazaret.tables;
  outgoing   regclass;
  incoming   regclass;
  obstacles  text;
  statements text[];
  statement  text;
  differed   boolean;
begin
  select * into strict live from lazaret.tables where source = of_source and table_id = of_table for update;
  select * into strict shadow from lazaret.tables where source = of_source || ':shadow' and table_id = of_table for update;
  outgoing := format('%I.%I', live.schema_name, live.table_name);
  incoming := format('%I.%I', shadow.schema_name, shadow.table_name);

  -- Views are locked before their table, as a query does. Each try gives up before any reader is found deadlocked.
  set local lock_timeout = '250ms';
  for attempt in 1..12 loop
    begin
      statements := array(
        select format('create or replace view %s %s as %s', oid::regclass,
                      'with (' || array_to_string(reloptions, ', ') || ')', pg_get_viewdef(oid))
        from pg_class where relkind = 'v' and oid in (
          select ev_class from pg_depend join pg_rewrite r on r.oid = objid where classid = 'pg_rewrite'::regclass and refobjid = outgoing));
      foreach statement in array statements loop
        execute statement;
      end loop;
      execute format('lock table %s, %s', outgoing, incoming);
      exit;
    exception when lock_not_available then
      if attempt = 12 then
        raise;
      end if;
    end;
  end loop;

  -- These would go on reading the old table, and only a plain view can be pointed at the new one.
  select string_agg(what, ', ' order by what) into obstacles from (
    select 'the materialized view ' || ev_class::regclass
    from pg_depend join pg_rewrite r on r.oid = objid join pg_class v on v.oid = ev_class
    where classid = 'pg_rewrite'::regclass and refobjid = outgoing and relkind = 'm'
    union select 'the function ' || objid::regprocedure from pg_depend where classid = 'pg_proc'::regclass and refobjid = outgoing
    union select 'the foreign key ' || conname from pg_constraint where confrelid = outgoing and conrelid <> outgoing
    union select 'row-level security, which the other table lacks' from pg_class o, pg_class i
          where o.oid = outgoing and i.oid = incoming and o.relrowsecurity and not i.relrowsecurity
    union select 'an alteration by hand' where live.altered or shadow.altered
  ) o (what);
  if obstacles is not null then
    raise object_not_in_prerequisite_state using message = format('%s is tied to %s', outgoing, obstacles);
  end if;

  for statement in
    with granted as (
      select c.oid = outgoing as wanted, privilege_type, is_grantable, case grantee when 0 then 'public' else grantee::regrole::text end as who
      from pg_class c, aclexplode(relacl) where c.oid in (outgoing, incoming) and grantee <> relowner)
    select case when wanted then format('grant %s on %s to %s %s', privilege_type, incoming, who, case when is_grantable then 'with grant option' end)
                else format('revoke %s on %s from %s cascade', privilege_type, incoming, who) end
    from granted order by wanted
  loop
    execute statement;
  end loop;
  execute format('alter table %s rename to %I', outgoing, '_lz_moving_' || live.number);
  execute format('alter table %s rename to %I', incoming, live.table_name);
  execute format('alter table %s rename to %I', outgoing, shadow.table_name);
  foreach statement in array statements loop
    execute statement;
  end loop;

  update lazaret.tables set source = source || ':', table_name = '_lz_moving_' || number where number = live.number;
  update lazaret.tables set source = live.source, table_name = live.table_name, revision = revision + 1 where number = shadow.number;
  update lazaret.tables set source = shadow.source, table_name = shadow.table_name, revision = revision + 1 where number = live.number;
  update lazaret.mappings m set mapping = other.mapping from lazaret.mappings other
  where m.table_id = of_table and other.table_id = of_table
    and (m.source, other.source) in ((live.source, shadow.source), (shadow.source, live.source));

  -- Records in quarantine end by the release of their holds, so those must be in whichever table is live.
  differed := exists (select from lazaret.held_keys where table_number in (live.number, shadow.number) group by key_id, version having count(*) = 1);
  insert into lazaret.held_keys
  select shadow.number, key_id, version, key, key_hash, event_id, held_at from lazaret.held_keys where table_number = live.number
  on conflict do nothing;
  return differed;
end
$$;
