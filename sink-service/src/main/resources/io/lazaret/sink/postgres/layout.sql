-- Lazaret's own tables in a PostgreSQL target. A version is 20 bytes that sort in the order of the source's history.

create table lazaret.layout as select 1 as format;

create table lazaret.offsets (
    reader      text   not null,
    partition   int    not null,
    topic_id    text   not null,
    next_offset bigint not null,
    primary key (reader, partition)
);

create table lazaret.partitions (
    source  text  not null,
    number  int   not null,
    highest bytea not null,
    barrier bytea,
    through timestamptz,
    primary key (source, number)
);

-- An atomic source's records wait here, compressed, until their transactions are whole.
create table lazaret.parcels (
    id        bigint generated always as identity primary key,
    source    text  not null,
    partition int   not null,
    first_due bytea not null,
    last_due  bytea not null,
    content   bytea not null
);
alter table lazaret.parcels alter content set storage external;
create index on lazaret.parcels (source, first_due);
create index on lazaret.parcels (source, partition, id);

create table lazaret.staged_partitions (
    source  text  not null,
    number  int   not null,
    barrier bytea not null,
    due     bytea not null,
    primary key (source, number)
);

-- The tables that Lazaret made. Writers share a table's row lock; a sweep, a change of shape and a settlement take it alone.
-- A side table is listed under its table's id, with ':deleted' or ':history' after the source.
create table lazaret.tables (
    number      int generated always as identity primary key,
    source      text    not null,
    table_id    text    not null,
    schema_name text    not null,
    table_name  text    not null,
    columns     text[]  not null,
  -- Those that Lazaret gave the columns. A table that differs is altered, and takes no rows.
  types       text[]  not null default '{}',
  altered     boolean not null default false,
    key         text[]  not null,
    typed_key   boolean not null,
    keyed_since bytea   not null default decode(repeat('00', 20), 'hex'),
    floor       bytea   not null default decode(repeat('00', 20), 'hex'),
    horizon     bytea   not null default decode(repeat('00', 20), 'hex'),
    revision    int     not null default 0,
    unique (source, table_id),
    unique (schema_name, table_name)
);

-- The schema changes that the target has taken.
create table lazaret.migrations (
  source   text  not null,
  table_id text  not null,
  since    bytea not null,
  primary key (source, table_id, since)
);

create table lazaret.deleted_keys (
    table_number int              not null,
    key_id       text collate "C" not null,
    version      bytea            not null,
    deleted_at   timestamptz      not null default now(),
    primary key (table_number, key_id)
);

create table lazaret.held_keys (
    table_number int              not null,
    key_id       text collate "C" not null,
    version      bytea            not null,
    key          jsonb            not null,
    key_hash     bytea            not null,
    event_id     text             not null,
    held_at      timestamptz      not null default now(),
    primary key (table_number, key_id, version)
);

create table lazaret.syncs (
    table_number int     not null,
    sync_id      bigint  not null,
    floor        bytea   not null,
    floor_at     timestamptz,
    ended_on     int[]   not null default '{}',
    swept        boolean not null default false,
    reported     boolean not null default false,
    primary key (table_number, sync_id, floor)
);

create index on lazaret.syncs (table_number) where not reported;

-- An outbox: a receipt is deleted once the store has it.
create table lazaret.receipts (
    source   text    not null,
    table_id text    not null,
    key_hash bytea   not null,
    version  bytea   not null,
    deleted  boolean not null
);

create index on lazaret.receipts (source);

create table lazaret.counts (
    source     text    not null,
    day        date    not null,
    batch      text    not null,
    synced     boolean not null,
    applied    bigint  not null,
    superseded bigint  not null,
    duplicate  bigint  not null,
    refused    bigint  not null,
    reported   boolean not null default false,
    primary key (source, day, batch, synced)
);

create index on lazaret.counts (source) where not reported;

create table lazaret.batch_lines (
    source    text   not null,
    batch     text   not null,
    partition int    not null,
    highest   bigint not null,
    primary key (source, batch, partition)
);

-- Numbers the writes of events and the settlements between them.
create sequence lazaret.arrivals;

create table lazaret.settlements (
    stream     text        not null,
    name       text        not null,
    pin        bigint      not null,
    settled_at timestamptz not null,
    primary key (stream, name)
);

-- For a table that has been dropped.
create function lazaret.forget(of_number int) returns void language sql as $$
  delete from lazaret.held_keys where table_number = of_number;
  delete from lazaret.deleted_keys where table_number = of_number;
  delete from lazaret.syncs where table_number = of_number;
  delete from lazaret.tables where number = of_number;
$$;

create view lazaret.holds as
select t.source, t.schema_name, t.table_name, h.key, h.event_id, h.held_at
from lazaret.held_keys h join lazaret.tables t on t.number = h.table_number;

comment on view lazaret.holds is 'Changes that wait in quarantine. The row with this key is stale or missing.';

create view lazaret.freshness as
select t.source, t.schema_name, t.table_name,
       (select min(p.through) from lazaret.offsets o left join lazaret.partitions p on (p.source, p.number) = (o.reader, o.partition)
        where o.reader = t.source having count(p.through) = count(*)) as complete_through,
       exists (select from lazaret.syncs s where s.table_number = t.number and not s.swept and s.floor > t.floor) as syncing,
       (select count(distinct h.key_id) from lazaret.held_keys h where h.table_number = t.number) as held_keys
from lazaret.tables t
where t.source not like '%:%';

comment on view lazaret.freshness is 'Every change that the source committed up to complete_through is applied or held.';

-- What the target has for one key. No version means that it knows nothing of it.
create function lazaret.look_up(
    of_source text, of_table text, of_key_id text, of_key text[], out version bytea, out deleted boolean, out held boolean)
language plpgsql stable as $$
declare
    t lazaret.tables;
    matches text := format('_lz_key = %L', of_key_id);
begin
    deleted := false;
    held := false;
    select * into t from lazaret.tables where source = of_source and table_id = of_table;
    if not found then
        return;
    end if;
    if t.key = '{}' then
        execute format('select decode(repeat(''00'', 20), ''hex'') from %I.%I where %s', t.schema_name, t.table_name, matches) into version;
        return;
    end if;
    if t.typed_key then
        select string_agg(format('%I = %L', name, value), ' and ') into matches from unnest(t.key, of_key[:cardinality(t.key)]) k (name, value);
    end if;
    begin
        execute format('select _lz_version from %I.%I where %s', t.schema_name, t.table_name, matches) into version;
    exception when data_exception then
        return; -- No key of this type is spelled like that.
    end;
    if version is null then
        select d.version into version from lazaret.deleted_keys d where d.table_number = t.number and d.key_id = of_key_id;
        deleted := found;
    end if;
    held := exists (select from lazaret.held_keys h where h.table_number = t.number and h.key_id = of_key_id);
end
$$;

-- The rows that a table with history had at one time: select * from lazaret.as_of(null::shop_public.orders, '2027-01-01')
create function lazaret.as_of(of_table anyelement, at timestamptz) returns setof anyelement
language plpgsql stable as $$
declare
    history regclass;
    columns text;
begin
    select format('%I.%I', h.schema_name, h.table_name) into history
    from pg_class c join pg_namespace n on n.oid = c.relnamespace
    join lazaret.tables t on t.schema_name = n.nspname and t.table_name = c.relname
    join lazaret.tables h on h.source = t.source || ':history' and h.table_id = t.table_id
    where c.reltype = pg_typeof(of_table);
    if not found then
        raise 'Lazaret keeps no history of %.', pg_typeof(of_table) using hint = 'Give the table the option deletes: history.';
    end if;
    select string_agg(format('%s::%s', coalesce(quote_ident(h.attname), 'null'), format_type(a.atttypid, a.atttypmod)), ', ' order by a.attnum)
    into columns
    from pg_class c join pg_attribute a on a.attrelid = c.oid left join pg_attribute h on h.attrelid = history and h.attname = a.attname
    where c.reltype = pg_typeof(of_table) and a.attnum > 0 and not a.attisdropped;
    return query execute format(
        'select * from %1$s where %4$s union all select %2$s from %3$s where %4$s and _lz_valid_to > $1',
        pg_typeof(of_table), columns, history, '(_lz_valid_from <= $1 or _lz_valid_from is null)') using at;
end
$$;
