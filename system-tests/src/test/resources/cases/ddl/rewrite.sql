-- A rewrite, a renamed label and a changed composite type all change stored text without a row in the log.
create type state as enum ('new', 'old');
create type spot as (x int);
create table cents (id int primary key, amount int);
create table states (id int primary key, s state[]);
create table spots (id int primary key, p spot);
-- rows
insert into cents values (1, 5);
insert into states values (1, '{new,old}');
insert into spots values (1, row(1));
-- changes
alter table cents alter amount type int using amount * 100;
alter type state rename value 'old' to 'done';
alter type spot add attribute y int;
