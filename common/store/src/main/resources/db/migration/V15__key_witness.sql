-- Something sealed with this installation's keys. A process that cannot open it has other keys, and does not start.
create table key_witness (
    only_row boolean primary key default true check (only_row),
    sealed   bytea not null
);
