-- A second table beside a live one in a target. After a promotion the second is the former live table.
create table shadow (
  id            bigint generated always as identity primary key,
  source        text        not null,
  table_id      text        not null,
  target        text        not null,
  -- What was asked for. A null version stands for whichever is in force.
  asked_version int,
  mapping       text        not null,
  -- Judges the second table now.
  rule_version  int,
  status        text        not null default 'BUILDING',
  -- Any whole sync from this one on fills it.
  first_sync    bigint      not null,
  started_by    text        not null,
  started_at    timestamptz not null default now(),
  difference    text
);
create unique index shadow_open on shadow (source, table_id, target) where status in ('BUILDING', 'PROMOTED');
