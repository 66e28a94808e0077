-- Rises about once a second, and Kafka is told afterwards. So a store that shows less than Kafka has gone back in time.
create table store_tick (
    one       boolean primary key default true check (one),
    tick      bigint      not null,
    ticked_at timestamptz not null
);
insert into store_tick (tick, ticked_at) values (0, now());
