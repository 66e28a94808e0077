-- A full identity completes rows from the old image. An identity index is the key, whatever the primary key is.
create table whole (id int primary key, hits int, s text);
alter table whole replica identity full, alter s set storage external;
create table indexed (id int primary key, code text not null, extra int);
create unique index indexed_code on indexed (code) include (extra);
alter table indexed replica identity using index indexed_code;
-- rows
insert into whole values (1, 0, repeat('w', 9000)), (2, 0, null);
insert into indexed values (1, 'a', 1), (2, 'b', 2), (3, 'c', 3);
-- changes
update whole set hits = 1;
update whole set id = 3 where id = 1;
delete from whole where id = 2;
update indexed set id = 9 where id = 1;
update indexed set code = 'z' where id = 2;
delete from indexed where id = 3;
