-- A key is its text: 1.0 to 1.00 is a key change, although the two are equal.
create table amounts (n numeric primary key, v text);
create table spans (i interval primary key);
create table zeros (f float8 primary key);
-- rows
insert into amounts values (1.0, 'a'), (2, 'b');
insert into spans values ('1 day');
insert into zeros values (0);
-- changes
update amounts set n = 1.00 where n = 1;
update spans set i = '24 hours';
update zeros set f = '-0';
