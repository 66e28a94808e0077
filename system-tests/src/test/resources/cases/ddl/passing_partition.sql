-- A partition that comes and goes in a moment leaves no rows behind, at any level.
create table t (id int, m int, primary key (id, m)) partition by list (m);
create table t1 partition of t for values in (1) partition by hash (id);
create table t1a partition of t1 for values with (modulus 2, remainder 0);
create table t1b partition of t1 for values with (modulus 2, remainder 1);
-- rows
insert into t select g, 1 from generate_series(1, 20) g;
-- changes
create table t2 partition of t for values in (2);
insert into t values (1, 2);
drop table t2;
truncate t1a;
