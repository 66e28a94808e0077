package io.lazaret.system.bench;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.TestDatabase;
import java.util.stream.IntStream;

/** The variations of the orders table and its backlog. A row is known by its number {@code g}. */
enum Shape {
    PLAIN,
    KILOBYTE(
            ", details text",
            ", encode(sha512(g::text::bytea) || sha512((-g)::text::bytea) || sha512((g || '+')::bytea), 'hex')"
                    + " || repeat('Leave it with the neighbour if nobody is in. ', 9)"),
    ONE_ROW,
    HOT_KEYS,
    UUID_KEY,
    COMPOSITE_KEY,
    WIDE(
            IntStream.range(0, 88)
                    .mapToObj(i -> ", c%d %s".formatted(i, i % 2 == 0 ? "int" : "text"))
                    .collect(joining()),
            IntStream.range(0, 88)
                    .mapToObj(i -> (i % 2 == 0 ? ", mod(g * %d, 9973)" : ", 'v' || mod(g * %d, 97)").formatted(i + 1))
                    .collect(joining())),
    TOAST(", details text", ", repeat(md5(g::text), 128)");

    private static final int CHANGES_A_ROUND = 1_000;

    private final String moreColumns;
    private final String moreValues;

    Shape() {
        this("", "");
    }

    Shape(String moreColumns, String moreValues) {
        this.moreColumns = moreColumns;
        this.moreValues = moreValues;
    }

    String table() {
        return "create table orders (%s%s, primary key (%s))".formatted(Orders.DEFINITIONS, moreColumns, key())
                + (this == TOAST ? "; alter table orders alter details set storage external" : "");
    }

    private String columns() {
        return Orders.COLUMNS + moreColumns.replaceAll(" (int|text)", "");
    }

    private String key() {
        return switch (this) {
            case UUID_KEY -> "ref";
            case COMPOSITE_KEY -> "customer_id, id";
            default -> "id";
        };
    }

    /** The bounds are SQL expressions. */
    String insert(Object first, Object last) {
        return Orders.insert(first, last, moreValues);
    }

    /** A condition that finds these rows by their keys. */
    private String rows(Object first, Object last) {
        String among = "(%s) in (select %s from generate_series((%s)::bigint, %s) g)";
        return switch (this) {
            case UUID_KEY ->
                "ref = any (array(select md5(g::text)::uuid from generate_series(%s, %s) g))".formatted(first, last);
            case COMPOSITE_KEY -> among.formatted(key(), "mod(g * 7919, 100000)::int, g", first, last);
            default -> "id between %s and %s".formatted(first, last);
        };
    }

    /**
     * Writes 60% inserts, 30% updates and 10% deletes, or for hot keys only updates of 100 rows, and then the last rows.
     *
     * @return the number of changes
     */
    int writeBacklog(TestDatabase shop, int size) {
        int rounds = Math.max(1, size / CHANGES_A_ROUND);
        int each = this == ONE_ROW ? 1 : 100;
        int transactions = rounds * 100 / each;
        String update = "update orders set status = 'shipped', amount = amount + 1 where ";
        String work = this == HOT_KEYS
                ? insert(1, each) + ";" + loop(10 * transactions - 1, update + rows(1, each))
                : loop(6 * transactions, insert("b * %d + 1".formatted(each), "(b + 1) * " + each))
                        + loop(
                                3 * transactions,
                                update + rows("b * %d + 1".formatted(2 * each), "(2 * b + 1) * " + each))
                        + loop(
                                transactions,
                                "delete from orders where "
                                        + rows("(6 * b + 1) * %d + 1".formatted(each), "(6 * b + 2) * " + each));
        shop.sql("do $$ begin set synchronous_commit = off; set enable_seqscan = off; %s end $$".formatted(work));
        shop.sql(insert(-64, -1));
        return rounds * CHANGES_A_ROUND;
    }

    private static String loop(int transactions, String statement) {
        return "for b in 0..%d loop %s; commit; end loop;".formatted(transactions - 1, statement);
    }

    void requireEqual(TestDatabase source, TestDatabase target, String table) {
        String digest = "select count(*), sum(hashtextextended(row(%s)::text, 0)) from ".formatted(columns());
        assertThat(target.value(digest + table))
                .as("rows and their hash in %s", target.name())
                .isEqualTo(source.value(digest + "orders"));
    }

    String lastRowsAreIn(String table) {
        return "select count(*) = 64 from %s where %s".formatted(table, rows(-64, -1));
    }
}
