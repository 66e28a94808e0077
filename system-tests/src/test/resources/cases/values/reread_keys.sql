-- An unchanged large value is found again under every kind of key, and in partitions.
create type size as enum ('s', 'l');
create type spot as (x int, label text);
create domain code as varchar(8);
create table odd (e size, c spot, d code, a int[], y bytea, at timestamptz, hits int, s text, primary key (e, c, d, a, y, at));
create table parts (id int, zone text, hits int, s text, primary key (id, zone)) partition by list (zone);
create table parts_n partition of parts for values in ('n');
create table parts_s partition of parts for values in ('s');
create table long_key (k text primary key, hits int);
alter table odd alter s set storage external;
alter table parts alter s set storage external;
alter table long_key alter k set storage external;
-- rows
insert into odd values ('l', row(1, 'it''s'), E'a\\b', '{1,NULL}', '\x00', '2026-01-01 10:00+05:30', 0, repeat('x', 9000));
insert into parts values (1, 'n', 0, repeat('y', 9000)), (2, 'n', 0, repeat('z', 9000));
insert into long_key values (repeat('k', 2500), 0);
-- changes
update odd set hits = 1;
update parts set hits = 1;
update parts set zone = 's' where id = 2;
update long_key set hits = 1;
