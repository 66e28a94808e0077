package io.lazaret.sink.postgres;

/**
 * Analyzes a new table's key once it has many rows. Autovacuum comes a minute later at best, and until then a query for
 * a range of keys would read the whole table, on the cores that are loading it.
 */
final class FirstStatistics {
    private static final int MANY_ROWS = 50_000;

    private final Session session;
    private long inserted;

    FirstStatistics(Session session) {
        this.session = session;
    }

    void afterInserting(int rows, Registration table, KeyIndex index) {
        boolean becomesLarge = inserted < MANY_ROWS && inserted + rows >= MANY_ROWS;
        inserted += rows;
        if (becomesLarge
                && session.test(
                        "select reltuples < ? from pg_class where oid = ?::regclass",
                        MANY_ROWS / 10,
                        table.sqlName())) {
            session.execute("analyze (skip_locked) %s (%s)".formatted(table.sqlName(), index.columns()));
        }
    }
}
