-- A shop whose application now and then writes a bad row. Which rows are bad follows from their ids.

create table customers (
    id      bigint primary key,
    name    text not null,
    email   text,
    phone   text,
    country text not null
);

create table products (
    id    int primary key,
    name  text          not null,
    price numeric(8, 2) not null
);

create table orders (
    id          bigint primary key,
    customer_id bigint references customers,
    status      text           not null,
    currency    text           not null,
    total       numeric(12, 2) not null,
    discount    numeric(12, 2) not null,
    ship_to     text           not null,
    placed_at   timestamptz    not null
);

create table order_items (
    order_id   bigint references orders on delete cascade,
    line       int,
    product_id int           not null references products,
    quantity   int           not null,
    price      numeric(8, 2) not null,
    primary key (order_id, line)
);

create function pick(choices text[], n bigint) returns text language sql immutable
as $$ select choices[1 + (hashint8(n) & 65535) % cardinality(choices)] $$;

create procedure register(first_id bigint, last_id bigint) language sql as $$
    insert into customers
    select n,
           'Customer ' || n,
           'buyer' || n || case when n % 600 = 300 then ' at ' else '@' end || 'example.com',
           '+1 202 555 01' || lpad((n % 100)::text, 2, '0'),
           case when n % 1500 = 700 then 'UK' else pick('{DE,FR,GB,IN,JP,US}', n) end
    from generate_series(first_id, last_id) n
$$;

create procedure sell(first_id bigint, last_id bigint, spread interval) language sql as $$
    with items as (
        select n, line, p.id as product_id, p.price,
               case when n % 800 = 123 and line = 1 then 0 else 1 + (n + line) % 3 end as quantity
        from generate_series(first_id, last_id) n
        cross join generate_series(1, 1 + n % 2) line
        join products p on p.id = 1 + (n * 31 + line * 7) % 60
    ), placed as (
        insert into orders
        select n,
               case when n % 4000 <> 1717 then 1 + n * 7919 % 3000 end,
               'placed',
               case when n % 500 = 50 then lower(currency) when n % 2500 = 777 then 'EURO' else currency end,
               total,
               case when n % 2000 = 999 then total + 10 when n % 7 = 0 then round(total / 10, 2) else 0 end,
               1 + n % 180 || ' ' || pick('{Harbour Road,Mill Lane,Quay Street,Station Square}', n + 1),
               now() - spread * (last_id - n) / (last_id - first_id + 1)
        from (select n, sum(quantity * price) as total, pick('{EUR,GBP,INR,USD}', n) as currency from items group by n) o
    )
    insert into order_items select n, line, product_id, quantity, price from items
$$;

-- One round of trade: new orders come in, earlier ones are shipped, and now and then one is withdrawn.
create procedure trade(count int) language plpgsql as $$
declare
    newest bigint := (select max(id) from orders);
    customer bigint := (select max(id) + 1 from customers);
begin
    call sell(newest + 1, newest + count, '0');
    update orders set status = 'shipped' where id between newest - 99 and newest - 100 + count and id % 3 = 1;
    delete from orders where id between newest - 49 and newest - 50 + count and id % 97 = 0;
    if newest % 10 = 0 then
        call register(customer, customer);
    end if;
end
$$;

insert into products
select n, pick('{Brass,Canvas,Copper,Linen,Oak,Wool}', n) || ' ' || pick('{lamp,bag,kettle,chair,blanket}', n * 11), 4.5 + n * 37 % 90
from generate_series(1, 60) n;
call register(1, 3000);
call sell(1, 12000, '30 days');
