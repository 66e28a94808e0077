-- Every text that a contract has had. The number is the rule version of the records that it judged.
create table contract_version (
    version    int generated always as identity primary key,
    name       text        not null,
    file       text        not null,
    format     int         not null default 1,
    text       text        not null,
    created_at timestamptz not null default now()
);
create index contract_version_by_name on contract_version (name, version);

-- Which versions were in force together. The newest edition is in force now.
create table contract_edition (
    edition    int generated always as identity primary key,
    versions   int[]       not null,
    created_at timestamptz not null default now()
);
