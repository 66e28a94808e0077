-- Network, geometric, search and system types, and ranges and arrays of a user's own types.
create type floats as range (subtype = float8);
create domain pair as int[];
create table t (id uuid primary key, i inet, c cidr, m macaddr, p point, b box[], g polygon, v tsvector, q tsquery,
                l pg_lsn, o oid, k "char", n name, r regtype, f floats, s int4multirange, d pair[], j jsonpath, ok boolean);
-- rows
insert into t values ('00000000-0000-0000-0000-000000000001', '10.0.0.1/8', '::/0', '08:00:2b:01:02:03', '(0.1,1e300)',
  '{(1,1),(0,0);(3,3),(2,2)}', '((0,0),(1,1),(1,0))', $$'it''s':1A$$, 'a <2> !b', '1/A', 4294967295, 'x', 'né', 'integer',
  '[0.1,0.3)', '{[1,3),[5,9)}', '{"{1,2}","{3}"}', '$.a ? (@ > 1)', false);
-- changes
update t set ok = true;
