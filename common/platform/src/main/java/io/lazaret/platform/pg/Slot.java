package io.lazaret.platform.pg;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** A logical replication slot on a source. */
public record Slot(Connection connection, String name) {
    private static final int FIRST_WITH_FAILOVER = 17;

    /** A slot of this name in another database is left alone. */
    private static final String OF_THIS_DATABASE =
            " from pg_replication_slots where slot_name = ? and database = current_database()";

    /**
     * A slot as the server has it.
     *
     * @param ours whether it decodes this database with pgoutput
     * @param lost whether the server has given up log or catalog rows that it needs
     */
    public record State(
            boolean ours, boolean active, boolean lost, long restartLsn, long confirmedLsn, long currentLsn) {}

    /** A position in the log after every transaction that has committed so far. */
    public static long endOfLog(Connection connection) throws SQLException {
        return Sql.query(connection, "select pg_current_wal_insert_lsn() - '0/0'", row -> row.getLong(1))
                .get(0);
    }

    public Optional<State> state() throws SQLException {
        return Sql.query(
                        connection,
                        """
                        select coalesce(database = current_database() and plugin = 'pgoutput', false), active,
                               coalesce(wal_status = 'lost' or (to_jsonb(s) ->> 'conflicting')::boolean
                                        or to_jsonb(s) ->> 'invalidation_reason' is not null, false),
                               restart_lsn - '0/0', confirmed_flush_lsn - '0/0', pg_current_wal_lsn() - '0/0'
                        from pg_replication_slots s where slot_name = ?""",
                        row -> new State(
                                row.getBoolean(1),
                                row.getBoolean(2),
                                row.getBoolean(3),
                                row.getLong(4),
                                row.getLong(5),
                                row.getLong(6)),
                        name)
                .stream()
                .findFirst();
    }

    /** Waits for the transactions that are running now. Where standbys can follow a slot, this one lets them. */
    public void create() throws SQLException {
        boolean failover = connection.getMetaData().getDatabaseMajorVersion() >= FIRST_WITH_FAILOVER;
        Sql.execute(
                connection,
                "select pg_create_logical_replication_slot(?, 'pgoutput'%s)"
                        .formatted(failover ? ", failover => true" : ""),
                name);
    }

    public void skipToPresent() throws SQLException {
        Sql.execute(connection, "select pg_replication_slot_advance(?, pg_current_wal_flush_lsn())", name);
    }

    /** Ends the session that reads it, if there is one. */
    public void endReading() throws SQLException {
        Sql.execute(connection, "select pg_terminate_backend(active_pid, 5000)" + OF_THIS_DATABASE, name);
    }

    public void drop() throws SQLException {
        endReading();
        Sql.execute(connection, "select pg_drop_replication_slot(slot_name)" + OF_THIS_DATABASE, name);
    }
}
