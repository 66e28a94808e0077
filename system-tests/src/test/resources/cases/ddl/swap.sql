-- A table swapped in by rename brings its own rows, and takes the old ones away.
create table t (id int primary key, v text);
-- rows
insert into t values (1, 'old'), (2, 'old');
-- changes
create table t_new (like t including all);
insert into t_new values (2, 'new'), (3, 'new');
drop table t;
alter table t_new rename to t;
update t set v = 'newer' where id = 3;
