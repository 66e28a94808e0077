package io.lazaret.sink.reconcile.postgres;

import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.reconcile.compare.Unsettled;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs a query over a table a stretch of pages at a time. Stretches are sized to take a moment each. After each it rests:
 * enough to stay under the rate, and for as long as it worked while the server has others' writes to do.
 */
final class PageScan {
    private static final long FIRST_PAGES = 16;
    private static final long MOST_PAGES = 8192;
    private static final long PAGE_BYTES = 8192;
    private static final long AIMED_NANOS = Duration.ofMillis(250).toNanos();

    /** Lazaret's own heartbeats and offsets commit less often than this. */
    private static final double IDLE_COMMITS_A_SECOND = 30;

    private static final String PARTS = """
            select oid::regclass::text, relfilenode, pg_relation_size(oid) / current_setting('block_size')::int from pg_class
            where relkind = 'r' and (oid = ?::regclass or oid in (select relid from pg_partition_tree(?::regclass)))""";

    private record Part(String name, long file, long pages) {}

    private record Stretch<T>(List<T> results, long end, long nanos, long nextXid) {}

    /** A query over {@code rows}, which is a FROM and WHERE clause that may be continued with {@code and}. */
    interface Query<T> {
        List<T> run(Connection connection, String rows) throws SQLException;
    }

    private final GentleSession session;
    private final String table;
    private final long bytesPerSecond;
    private long pages = FIRST_PAGES;
    private long lastXid = Long.MAX_VALUE;
    private long lastLook;

    PageScan(GentleSession session, String table, long bytesPerSecond) {
        this.session = session;
        this.table = table;
        this.bytesPerSecond = bytesPerSecond;
    }

    /** A row that lies beyond the table's end as it is now will have been written meanwhile, and may be missed. */
    <T> void run(Query<T> query, Consumer<T> results) {
        List<Part> parts = session.read(
                table,
                connection -> Sql.query(
                        connection,
                        PARTS,
                        row -> new Part(row.getString(1), row.getLong(2), row.getLong(3)),
                        table,
                        table));
        for (Part part : parts) {
            pages = FIRST_PAGES;
            for (long page = 0; page < part.pages(); ) {
                long first = page;
                Stretch<T> stretch =
                        session.read("only " + part.name(), connection -> read(connection, part, first, query));
                stretch.results().forEach(results);
                page = stretch.end();
                pace(page - first, stretch);
            }
        }
    }

    private <T> Stretch<T> read(Connection connection, Part part, long first, Query<T> query) throws SQLException {
        long began = System.nanoTime();
        List<Long> nextXid = Sql.query(
                connection,
                "select pg_snapshot_xmax(pg_current_snapshot())::text::bigint where pg_relation_filenode(?::regclass) = ?::oid",
                row -> row.getLong(1),
                part.name(),
                part.file());
        if (nextXid.isEmpty()) {
            throw new Unsettled("It was truncated or rewritten while it was read.");
        }
        long end = Math.min(part.pages(), first + pages);
        // Should this try be cancelled, the next takes less.
        pages = Math.max(1, pages / 2);
        List<T> results = query.run(
                connection,
                "from only %s where ctid >= '(%d,0)' and ctid < '(%d,0)'".formatted(part.name(), first, end));
        return new Stretch<>(results, end, System.nanoTime() - began, nextXid.get(0));
    }

    private void pace(long pagesRead, Stretch<?> stretch) {
        long fitting = pagesRead * AIMED_NANOS / Math.max(1, stretch.nanos());
        pages = Math.max(1, Math.min(fitting, Math.min(MOST_PAGES, 4 * pagesRead)));
        long now = System.nanoTime();
        boolean othersWrite =
                stretch.nextXid() - lastXid > IDLE_COMMITS_A_SECOND * Math.max(0.1, (now - lastLook) / 1e9);
        lastXid = stretch.nextXid();
        lastLook = now;
        long owed = (long) (1e9 * pagesRead * PAGE_BYTES / bytesPerSecond) - stretch.nanos();
        session.pulse().rest(Duration.ofNanos(Math.max(owed, othersWrite ? stretch.nanos() : 0)));
    }
}
