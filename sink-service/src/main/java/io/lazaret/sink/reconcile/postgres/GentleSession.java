package io.lazaret.sink.reconcile.postgres;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Row;
import io.lazaret.core.text.Durations;
import io.lazaret.platform.pg.Database;
import io.lazaret.platform.pg.Sql;
import io.lazaret.platform.work.Failures;
import io.lazaret.platform.work.Worker;
import io.lazaret.sink.reconcile.compare.Pulse;
import io.lazaret.sink.reconcile.compare.RowHash;
import io.lazaret.sink.reconcile.compare.Unsettled;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Reads a database without getting in anyone's way. Every read is a short transaction of its own, so none holds a
 * snapshot, and one that blocks somebody is cancelled and made again. One thread at a time uses it.
 */
final class GentleSession implements AutoCloseable {
    /** Without row_security = off, a policy would hide rows in silence. The planner must take ranges of pages and keys. */
    private static final String SETTINGS = """
            set row_security = off; set lock_timeout = '1s'; set statement_timeout = '60s'; set jit = off;
            set idle_in_transaction_session_timeout = '20s'; set max_parallel_workers_per_gather = 0;
            set enable_seqscan = off; set enable_sort = off; set work_mem = '32MB';
            set default_transaction_isolation = 'read committed'""";

    private static final String BLOCKS_ANYONE =
            "select exists (select from pg_locks where not granted and locktype = 'relation' and ? = any (pg_blocking_pids(pid)))";
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);

    /** The lock is taken, a deadlock, and a cancelled statement. */
    private static final Set<String> BUSY = Set.of("55P03", "40P01", "57014");

    /** No such table, schema or column. */
    private static final Set<String> GONE = Set.of("42P01", "3F000", "42703");

    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final Database database;
    private final String end;
    private final Pulse pulse;
    private final Connection connection;
    private final String encoding;
    private @Nullable Worker watch;
    private volatile boolean reading;

    /** {@code end} names the database for people, such as {@code The source shop}. */
    GentleSession(Database database, String end, Pulse pulse) {
        this.database = database;
        this.end = end;
        this.pulse = pulse;
        try {
            connection = connect();
        } catch (SQLException e) {
            throw failure(e);
        }
        try {
            encoding = one("select current_setting('server_encoding')", row -> row.getString(1));
            requireKnownHash();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private Connection connect() throws SQLException {
        var options = new Properties();
        options.setProperty("ApplicationName", "lazaret reconcile");
        // Values then come as text, and statements are planned for their arrays.
        options.setProperty("prepareThreshold", "0");
        options.setProperty("socketTimeout", "90");
        Connection opened = database.connect(options);
        Sql.execute(opened, SETTINGS);
        return opened;
    }

    private void requireKnownHash() {
        var hash = new RowHash(1);
        var sample = new Row(List.of("one", "two", "three"), new String[] {"a \"quoted\" value", null, ""});
        String sql = "select " + hashOf("'a \"quoted\" value'::text, null::text, ''::text", hash);
        if (one(sql, row -> row.getLong(1)) != hash.of(sample)) {
            throw LazaretException.conflict(
                    "OTHER_CHECKSUM",
                    end
                            + " hashes text otherwise than a little-endian PostgreSQL does, so its checksums cannot be compared.");
        }
    }

    /** The expression for the {@link RowHash} of these values, whose bytes must be UTF-8 whatever the database's are. */
    String hashOf(String values, RowHash hash) {
        String text = "row(%s)::text".formatted(values);
        if (!Set.of("UTF8", "SQL_ASCII").contains(encoding)) {
            text = "convert_from(convert_to(%s, 'UTF8'), %s)".formatted(text, Sql.literal(encoding));
        }
        return "hashtextextended(%s collate \"C\", %d)".formatted(text, hash.seed());
    }

    Pulse pulse() {
        return pulse;
    }

    /** One statement that locks no table of the user's, and commits by itself. */
    <T> List<T> query(String sql, Sql.RowMapper<T> mapper, Object... parameters) {
        pulse.check();
        try {
            return Sql.query(connection, sql, mapper, parameters);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    <T> T one(String sql, Sql.RowMapper<T> mapper, Object... parameters) {
        return query(sql, mapper, parameters).get(0);
    }

    /** The work may be run more than once. */
    <T> T read(String table, Work<T> work) {
        long began = System.nanoTime();
        while (System.nanoTime() - began < pulse.patience().toNanos()) {
            pulse.check();
            try {
                return locked(table, work);
            } catch (SQLException e) {
                if (GONE.contains(String.valueOf(e.getSQLState()))) {
                    throw new Unsettled(end + " renamed, dropped or altered it meanwhile.");
                }
                if (!BUSY.contains(String.valueOf(e.getSQLState()))) {
                    throw failure(e);
                }
            }
            pulse.rest(BETWEEN_LOOKS);
        }
        throw new Unsettled("%s kept it locked for %s.".formatted(end, Durations.text(pulse.patience())));
    }

    /** The lock comes before any query, because a snapshot taken before a rewrite would find the new file empty. */
    private <T> T locked(String table, Work<T> work) throws SQLException {
        if (watch == null) {
            watch = Worker.start("reconcile.watch", this::giveWay);
        }
        connection.setAutoCommit(false);
        try {
            Sql.execute(connection, "lock table " + table + " in access share mode");
            reading = true;
            return work.run(connection);
        } finally {
            stopReading();
            // A lost connection is closed already, and its first failure is the one to tell.
            if (!connection.isClosed()) {
                connection.rollback();
                connection.setAutoCommit(true);
            }
        }
    }

    /** Waits for a cancel that is on its way, which must not meet a later statement. */
    private synchronized void stopReading() {
        reading = false;
    }

    private void giveWay(Worker worker) throws SQLException {
        PGConnection reader = connection.unwrap(PGConnection.class);
        try (Connection lookout = connect()) {
            while (worker.sleep(BETWEEN_LOOKS)) {
                if (reading
                        && Sql.query(lookout, BLOCKS_ANYONE, row -> row.getBoolean(1), reader.getBackendPID())
                                .get(0)) {
                    cancel(reader);
                }
            }
        }
    }

    private synchronized void cancel(PGConnection reader) throws SQLException {
        if (reading) {
            reader.cancelQuery();
        }
    }

    private LazaretException failure(SQLException cause) {
        return new LazaretException(
                LazaretException.Kind.UNAVAILABLE,
                "END_UNAVAILABLE",
                "%s cannot be read (%s).".formatted(end, Failures.describe(cause)),
                cause);
    }

    @Override
    public void close() {
        if (watch != null) {
            watch.close();
        }
        try {
            connection.close();
        } catch (SQLException e) {
            throw failure(e);
        }
    }
}
