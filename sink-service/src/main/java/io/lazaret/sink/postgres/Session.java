package io.lazaret.sink.postgres;

import io.lazaret.platform.pg.Database;
import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.apply.Refused;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLState;
import org.postgresql.util.ServerErrorMessage;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** One connection to a target, always inside a transaction. */
final class Session implements AutoCloseable {
    /**
     * Statistics lag far behind a table that is being loaded, and a scan chosen from them would cost every batch the
     * whole table. So statements reach rows by key, join nothing large, and are planned anew for their arrays.
     */
    private static final String SETTINGS =
            "set enable_seqscan = off; set jit = off; set work_mem = '32MB'; set temp_buffers = '64MB';"
                    + " set statement_timeout = 0; set lock_timeout = 0; set row_security = off";

    /** SQLSTATE classes that blame the data: values, constraints, check options, size limits, and a trigger's word. */
    private static final Set<String> DATA_ERRORS = Set.of("22", "23", "44", "54", "P0");

    private static final int FETCH_SIZE = 50_000;

    private final Connection connection;
    private final JdbcClient jdbc;

    Session(Database database) throws SQLException {
        var options = new Properties();
        options.setProperty("prepareThreshold", "0");
        options.setProperty("defaultRowFetchSize", Integer.toString(FETCH_SIZE));
        connection = database.connect(options);
        jdbc = JdbcClient.create(new SingleConnectionDataSource(connection, true));
        execute(SETTINGS);
        // What a transaction reads after waiting for a lock must be what the lock's last holder left.
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        connection.setAutoCommit(false);
    }

    Connection connection() {
        return connection;
    }

    JdbcClient.StatementSpec sql(String sql, Object... parameters) {
        return jdbc.sql(sql).params(parameters);
    }

    void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw unchecked(e);
        }
    }

    /** Takes the text as it is, with no parameters, and says how many rows it has changed. */
    int update(String sql) {
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate(sql);
        } catch (SQLException e) {
            throw unchecked(e);
        }
    }

    boolean test(String query, Object... parameters) {
        return sql(query, parameters).query(Boolean.class).single();
    }

    void copy(String table, List<String> columns, Consumer<CopyRows> rows) {
        try {
            CopyIn copy = connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("copy %s (%s) from stdin".formatted(table, Sql.names(columns)));
            try {
                var out = new CopyRows(copy);
                rows.accept(out);
                out.flush();
                copy.endCopy();
            } finally {
                if (copy.isActive()) {
                    copy.cancelCopy();
                }
            }
        } catch (SQLException e) {
            throw unchecked(e);
        }
    }

    /** Undoes the writes, and throws {@link Refused}, if the server blames their data. */
    void attempt(Runnable writes) {
        attempt(writes, error -> isDataError(error) ? refusalOf(error) : null);
    }

    /** Undoes the writes if {@code refusal} has an answer for their failure. Anything else is an outage. */
    void attempt(Runnable writes, Function<ServerErrorMessage, @Nullable Refused> refusal) {
        // A deferred constraint would otherwise fail the commit, where no record can be blamed.
        execute("savepoint attempt; set constraints all immediate");
        try {
            writes.run();
        } catch (DataAccessException e) {
            ServerErrorMessage error =
                    e.getCause() instanceof PSQLException cause ? cause.getServerErrorMessage() : null;
            Refused refused = error == null ? null : refusal.apply(error);
            if (refused == null) {
                throw e;
            }
            execute("rollback to attempt; release attempt");
            throw refused;
        }
        execute("release attempt");
    }

    /** Undoes the writes, and returns false, if they break any unique constraint. */
    boolean staysUnique(Runnable writes) {
        execute("savepoint unique_keys");
        try {
            writes.run();
        } catch (DataAccessException e) {
            if (!(e.getCause() instanceof SQLException cause)
                    || !PSQLState.UNIQUE_VIOLATION.getState().equals(cause.getSQLState())) {
                throw e;
            }
            execute("rollback to unique_keys; release unique_keys");
            return false;
        }
        execute("release unique_keys");
        return true;
    }

    static boolean isDataError(ServerErrorMessage error) {
        return DATA_ERRORS.contains(String.valueOf(error.getSQLState()).substring(0, 2));
    }

    /** Built from the error's fields, because its message quotes the value. */
    private static Refused refusalOf(ServerErrorMessage error) {
        String state = String.valueOf(error.getSQLState());
        String why;
        if (error.getConstraint() != null) {
            why = "it breaks the target's constraint " + error.getConstraint();
        } else if (error.getColumn() != null) {
            why = "the target's column %s does not take its value".formatted(error.getColumn());
        } else if (state.startsWith("P0")) {
            why = "a trigger in the target raised an error";
        } else {
            why = "the target cannot store one of its values";
        }
        return new Refused("TARGET_REFUSED", "%s (SQLSTATE %s)".formatted(why, state));
    }

    void commit() throws SQLException {
        connection.commit();
    }

    static DataAccessException unchecked(SQLException failure) {
        return new UncategorizedSQLException("target", null, failure);
    }

    /** Cuts the socket, so that it need not wait for a statement in hand. */
    @Override
    public void close() throws SQLException {
        connection.abort(Runnable::run);
    }
}
