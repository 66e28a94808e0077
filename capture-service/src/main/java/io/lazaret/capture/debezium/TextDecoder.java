package io.lazaret.capture.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.MessageDecoder;
import io.debezium.connector.postgresql.connection.ReplicationStream.ReplicationMessageProcessor;
import io.debezium.connector.postgresql.connection.WalPositionLocator;
import io.lazaret.core.event.Operation;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.pg.Sql;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.function.Function;
import org.postgresql.replication.fluent.logical.ChainedLogicalStreamBuilder;

/**
 * Takes the place of the connector's decoder for version 1 of the pgoutput protocol. That one converts values,
 * discards the commit position in BEGIN, reads keys from today's catalog and fails on names that differ only by case.
 */
final class TextDecoder implements MessageDecoder {
    private static final Instant POSTGRES_EPOCH = Instant.parse("2000-01-01T00:00:00Z");

    private final String publication;
    private final LogListener listener;
    private final Tuple oldTuple = new Tuple();
    private final Tuple newTuple = new Tuple();
    private long lsn;

    TextDecoder(String publication, LogListener listener) {
        this.publication = publication;
        this.listener = listener;
    }

    @Override
    public ChainedLogicalStreamBuilder defaultOptions(
            ChainedLogicalStreamBuilder builder, Function<Integer, Boolean> hasVersion) {
        return builder.withSlotOption("proto_version", 1)
                .withSlotOption("publication_names", Sql.name(publication).replace("'", "''"))
                .withSlotOption("messages", true);
    }

    @Override
    public boolean shouldMessageBeSkipped(ByteBuffer message, Lsn received, Lsn start, WalPositionLocator locator) {
        lsn = received.asLong();
        return false;
    }

    @Override
    public void processMessage(ByteBuffer message, ReplicationMessageProcessor unused, TypeRegistry types)
            throws SQLException {
        switch (message.get()) {
            case 'B' ->
                listener.begin(
                        message.getLong(), POSTGRES_EPOCH.plus(message.getLong(), ChronoUnit.MICROS), message.getInt());
            case 'C' -> listener.commit(message.getLong(message.position() + Byte.BYTES + Long.BYTES));
            case 'R' -> relation(message);
            case 'I' -> change(message, Operation.CREATE);
            case 'U' -> change(message, Operation.UPDATE);
            case 'D' -> change(message, Operation.DELETE);
            case 'T' -> truncate(message);
            case 'M' -> logicalMessage(message);
            case 'O', 'Y' -> {
                // Origins and type names change no row.
            }
            default -> throw new IllegalStateException("A message is of no known kind");
        }
    }

    private void relation(ByteBuffer message) {
        long oid = oid(message);
        var name = new TableName(string(message), string(message));
        boolean fullIdentity = message.get() == 'f';
        var fields = new ArrayList<Relation.Field>();
        for (int left = message.getShort(); left > 0; left--) {
            boolean inIdentity = (message.get() & 1) != 0;
            fields.add(new Relation.Field(string(message), oid(message), message.getInt(), inIdentity));
        }
        listener.relation(new Relation(oid, name, fullIdentity, fields));
    }

    private void change(ByteBuffer message, Operation operation) throws SQLException {
        long oid = oid(message);
        Tuple before = null;
        Tuple after = null;
        while (message.hasRemaining()) {
            if (message.get() == 'N') {
                after = newTuple.read(message);
            } else {
                before = oldTuple.read(message);
            }
        }
        listener.change(lsn, oid, before, after, operation);
    }

    private void truncate(ByteBuffer message) throws SQLException {
        int tables = message.getInt();
        message.get(); // CASCADE and RESTART IDENTITY
        for (int i = 0; i < tables; i++) {
            listener.truncate(oid(message));
        }
    }

    private void logicalMessage(ByteBuffer message) {
        boolean transactional = message.get() == 1;
        message.getLong(); // its LSN
        string(message); // its prefix
        message.getInt(); // the length of the rest
        if (transactional) {
            listener.message(UTF_8.decode(message).toString());
        }
    }

    private static long oid(ByteBuffer message) {
        return Integer.toUnsignedLong(message.getInt());
    }

    private static String string(ByteBuffer message) {
        int start = message.position();
        int length = 0;
        while (message.get() != 0) {
            length++;
        }
        return UTF_8.decode(message.slice(start, length)).toString();
    }

    @Override
    public void close() {}
}
