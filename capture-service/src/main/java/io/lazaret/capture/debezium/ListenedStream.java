package io.lazaret.capture.debezium;

import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import io.lazaret.platform.work.Precedence;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;

/** Reads many messages for each turn of the connector's loop, and confirms only what the listener has released. */
@SuppressWarnings("try") // Debezium declares close() to throw Exception.
final class ListenedStream implements ReplicationStream {
    private static final int MESSAGES_PER_TURN = 4096;
    private static final int LONGEST_NAP_MILLIS = 50;

    private final ReplicationStream stream;
    private final LogListener listener;
    private long confirmedLsn;
    private int napMillis;

    ListenedStream(ReplicationStream stream, LogListener listener) {
        // Debezium makes it on the thread that will read it.
        Precedence.giveWay();
        this.stream = stream;
        this.listener = listener;
    }

    /** Always reports a message, so that the connector adds no pause of its own. */
    @Override
    public boolean readPending(ReplicationMessageProcessor processor) throws SQLException, InterruptedException {
        int read = 0;
        while (read < MESSAGES_PER_TURN && stream.readPending(processor)) {
            read++;
        }
        if (listener.releasableLsn() > confirmedLsn) {
            confirmedLsn = listener.releasableLsn();
            stream.flushLsn(Lsn.valueOf(confirmedLsn));
        }
        if (read < MESSAGES_PER_TURN) {
            listener.idle();
            napMillis = read > 0 ? 1 : Math.min(LONGEST_NAP_MILLIS, 2 * napMillis + 1);
            Thread.sleep(napMillis);
        }
        return true;
    }

    @Override
    public void read(ReplicationMessageProcessor processor) throws SQLException, InterruptedException {
        stream.read(processor);
    }

    /** The connector's own offsets know nothing of what Kafka has acknowledged. */
    @Override
    public void flushLsn(Lsn lsn) {}

    @Override
    public Lsn lastReceivedLsn() {
        return stream.lastReceivedLsn();
    }

    @Override
    public Lsn startLsn() {
        return stream.startLsn();
    }

    @Override
    public void startKeepAlive(ExecutorService service) {
        stream.startKeepAlive(service);
    }

    @Override
    public void stopKeepAlive() {
        stream.stopKeepAlive();
    }

    @Override
    public void close() throws Exception {
        stream.close();
    }
}
