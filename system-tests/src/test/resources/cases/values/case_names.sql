-- Two columns may differ only by case, and a name may hold a question mark or a backslash.
create table t (id int primary key, "Name" text, name text, "why?" text, "a\b" text);
-- rows
insert into t values (1, 'upper', 'lower', 'because', 'slash');
-- changes
update t set "Name" = 'UPPER';
