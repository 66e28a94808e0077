-- The shape in which each table was last published, and the version at which capture saw it so.
create table shape_seen (
  source         text  not null,
  table_id       text  not null,
  schema_version int   not null,
  version        bytea not null,
  primary key (source, table_id)
);

-- A change at a source that needs a decision.
create table schema_change (
  id             bigint generated always as identity primary key,
  source         text        not null,
  kind           text        not null,
  since          bytea       not null,
  before_table   text        not null,
  before_version int         not null,
  after_table    text        not null,
  after_version  int         not null,
  owner          text        not null,
  status         text        not null default 'PENDING',
  seen_at        timestamptz not null default now(),
  choice         text,
  column_names   text[],
  column_choices text[],
  column_tos     text[],
  reason         text,
  decided_by     text,
  decided_at     timestamptz,
  -- Targets migrate in this order.
  migrating_at   timestamptz,
  released_at    timestamptz
);
create index schema_change_unfinished on schema_change (source) where status <> 'DONE';

-- A target's answer to a migration. It is done unless something is in the way.
create table schema_migration (
  change_id bigint not null references schema_change,
  target    text   not null,
  obstacle  text,
  primary key (change_id, target)
);

-- The tables that somebody has altered by hand in a target.
create table altered_table (
  source     text not null,
  target     text not null,
  table_id   text not null,
  difference text not null,
  primary key (source, target, table_id)
);
