package io.lazaret.system.bench;

import io.lazaret.system.kit.TestDatabase;

/** The table of the capture workloads: twelve columns, about 200 bytes a row. */
final class Orders {
    static final String IN_WAREHOUSE = "shop_public.orders";

    static final String DEFINITIONS = """
            id bigint, customer_id int, email text, status text, currency char(3), amount numeric(12,2), quantity int,
            gift boolean, placed_at timestamptz, ship_on date, ref uuid, note text""";

    static final String TABLE = Shape.PLAIN.table();

    static final String CONTRACT = """
            table: shop.public.orders
            fields:
              currency: {format: currency}
              email: {format: email}
              quantity: {min: 1}
            rules:
              - {code: NEGATIVE_AMOUNT, must: "amount == null || amount >= 0"}
            """;

    /** Rows that end a load. They are enough to land on every partition of a topic. */
    static final String LAST_ROWS = insert("-64", "-1");

    static final String COLUMNS =
            "id, customer_id, email, status, currency, amount, quantity, gift, placed_at, ship_on, ref, note";

    private Orders() {}

    /** The bounds are SQL expressions. */
    static String insert(Object first, Object last) {
        return insert(first, last, "");
    }

    static String insert(Object first, Object last, String moreValues) {
        return """
                insert into orders
                select g, mod(g * 7919, 100000), 'user' || mod(g, 100000) || '@example.com', 'placed',
                  (array['USD', 'EUR', 'INR'])[1 + mod(abs(g), 3)], mod(abs(g), 100000) / 7.0, 1 + mod(abs(g), 9), mod(g, 5) = 0,
                  timestamptz '2026-01-01' + g * interval '1.001 s', date '2026-01-03' + mod(g, 300)::int,
                  md5(g::text)::uuid, md5((g + 1)::text) || md5((g + 2)::text)%s
                from generate_series((%s)::bigint, %s) g""".formatted(moreValues, first, last);
    }

    static String lastRowsAreIn(String table) {
        return Shape.PLAIN.lastRowsAreIn(table);
    }

    static long textBytes(TestDatabase database) {
        return Long.parseLong(
                database.value("select sum(length(concat_ws(' ', %s)) + 1) from orders".formatted(COLUMNS)));
    }

    static void requireEqual(TestDatabase source, TestDatabase target, String table) {
        Shape.PLAIN.requireEqual(source, target, table);
    }
}
