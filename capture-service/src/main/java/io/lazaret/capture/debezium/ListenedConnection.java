package io.lazaret.capture.debezium;

import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import io.debezium.connector.postgresql.connection.WalPositionLocator;
import io.debezium.connector.postgresql.spi.SlotCreationResult;
import java.sql.SQLException;
import java.util.Optional;

/** The connector's replication connection, held to Lazaret's position and kept from making a slot or reconnecting. */
@SuppressWarnings("try") // Debezium declares close() to throw Exception.
record ListenedConnection(ReplicationConnection connection, ReplicationSession.Settings settings)
        implements ReplicationConnection {

    @Override
    public ReplicationStream startStreaming(WalPositionLocator locator) throws SQLException, InterruptedException {
        ReplicationStream stream = connection.startStreaming(Lsn.valueOf(settings.startLsn()), locator);
        settings.listener().slotHeld();
        return new ListenedStream(stream, settings.listener());
    }

    @Override
    public ReplicationStream startStreaming(Lsn offset, WalPositionLocator locator)
            throws SQLException, InterruptedException {
        return startStreaming(locator);
    }

    @Override
    public Optional<SlotCreationResult> createReplicationSlot() throws SQLException {
        throw new SQLException("The slot is gone");
    }

    @Override
    public void reconnect() throws SQLException {
        throw new SQLException("Continuity must be proved before every connect");
    }

    @Override
    public void initConnection() throws SQLException, InterruptedException {
        connection.initConnection();
    }

    @Override
    public boolean isConnected() throws SQLException {
        return connection.isConnected();
    }

    @Override
    public void close() throws Exception {
        connection.close();
    }
}
