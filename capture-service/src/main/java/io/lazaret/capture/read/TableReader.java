package io.lazaret.capture.read;

import io.lazaret.platform.pg.Database;
import io.lazaret.platform.pg.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * Reads rows of a source with {@code COPY}, on a connection of its own. A read is buffered and time-limited, so that
 * no lock is held while Kafka is slow. One thread reads; any may {@link #giveWay}.
 */
public final class TableReader implements AutoCloseable {
    /** No such table or schema, a lock that was not granted, a deadlock, and a cancelled statement. */
    private static final Set<String> BUSY_OR_GONE = Set.of("42P01", "3F000", "55P03", "40P01", "57014");

    /** A read's outcome. */
    public sealed interface Result {}

    public record Rows(List<CopyLine> lines, long bytes) implements Result {}

    /** It passed its size or time limit, or gave way. Less at a time will do. */
    public record TooMuch() implements Result {}

    private final Database database;
    private volatile @Nullable Connection connection;
    private volatile boolean closed;

    public TableReader(Database database) {
        this.database = database;
    }

    /** Outside a read it commits by itself. */
    public Connection connection() throws SQLException {
        Connection open = connection;
        if (closed) {
            throw new SQLException("The reader is closed");
        }
        if (open == null) {
            open = database.connect();
            connection = open;
            // Without row_security = off, a policy would hide rows in silence and the sweep would delete them.
            Sql.execute(open, """
                    set row_security = off; set lock_timeout = '2s'; set statement_timeout = '60s'; set jit = off;
                    set idle_in_transaction_session_timeout = '20s'; set tcp_user_timeout = '20s';
                    set max_parallel_workers_per_gather = 0; set default_transaction_isolation = 'read committed'""");
        }
        return open;
    }

    /**
     * Keeps the table as it is until {@link #unlock}. The lock comes before any query, because a snapshot taken before
     * a rewrite would find the new file empty. Returns false where the table is gone or busy.
     */
    public boolean lock(String table) throws SQLException {
        connection().setAutoCommit(false);
        try {
            Sql.execute(connection(), "lock table " + table + " in access share mode");
            return true;
        } catch (SQLException e) {
            if (!isBusyOrGone(e)) {
                throw e;
            }
            return false;
        }
    }

    public static boolean isBusyOrGone(SQLException failure) {
        return BUSY_OR_GONE.contains(String.valueOf(failure.getSQLState()));
    }

    public void unlock() throws SQLException {
        Connection open = connection;
        if (open != null) {
            open.rollback();
            open.setAutoCommit(true);
        }
    }

    /** One row is returned whatever its size. */
    public Result read(String table, List<String> columns, String condition, long mostBytes) throws SQLException {
        var lines = new ArrayList<CopyLine>();
        long bytes = 0;
        try {
            CopyOut copy = connection()
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("copy (select %s from %s where %s) to stdout"
                            .formatted(Sql.names(columns), table, condition));
            for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
                bytes += line.length;
                if (bytes > mostBytes && !lines.isEmpty()) {
                    // A COPY TO cannot be left halfway on a connection that is used again.
                    disconnect();
                    return new TooMuch();
                }
                lines.add(new CopyLine(line));
            }
        } catch (SQLException e) {
            if (!isBusyOrGone(e)) {
                throw e;
            }
            return new TooMuch();
        }
        return new Rows(lines, bytes);
    }

    /** The server processes that somebody waits for to lock a table. */
    public static Set<Integer> blockingPids(Connection connection) throws SQLException {
        return Set.copyOf(Sql.query(
                connection,
                "select unnest(pg_blocking_pids(pid)) from pg_locks where not granted and locktype = 'relation'",
                row -> row.getInt(1)));
    }

    /** Cancels the read if it runs in one of these server processes. */
    public void giveWay(Set<Integer> blockingPids) throws SQLException {
        Connection open = connection;
        if (open != null
                && !open.isClosed()
                && blockingPids.contains(open.unwrap(PGConnection.class).getBackendPID())) {
            open.unwrap(PGConnection.class).cancelQuery();
        }
    }

    @Override
    public void close() throws SQLException {
        closed = true;
        disconnect();
    }

    /** The next read connects again. */
    public void disconnect() throws SQLException {
        Connection open = connection;
        connection = null;
        if (open != null) {
            open.abort(Runnable::run);
        }
    }
}
