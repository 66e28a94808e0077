-- Every write gives its row a higher revision. Values are of the kinds that a careless pipeline alters.
create schema private;
create sequence private.revisions;
create table orders (
    id       int primary key,
    revision bigint      not null default nextval('private.revisions'),
    currency text        not null default 'EUR',
    amount   numeric     not null default round(random()::numeric * 1000, (random() * 20)::int),
    weight   float8      not null default random(),
    placed   timestamptz not null default clock_timestamp(),
    note     text                 default e'tab\t, line\n, \\N, "😀" ' || md5(random()::text)
);
create table gadgets (id int primary key, revision bigint not null default nextval('private.revisions'), label text default md5(random()::text));
insert into orders select generate_series(1, 500);
insert into gadgets select generate_series(1, 50);

-- The source's own count of committed changes, which is not captured.
create table private.changes ();
create function private.count_change() returns trigger language plpgsql as $$
begin
    insert into private.changes default values;
    return null;
end $$;
create trigger counted after insert or update or delete on orders for each row execute function private.count_change();
create trigger counted after insert or update or delete on gadgets for each row execute function private.count_change();
create trigger counted after insert or update or delete on beacons for each row execute function private.count_change();
