package io.lazaret.system.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.platform.pg.Sql;
import io.lazaret.system.kit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Writes rows at a fixed rate, in a hundred transactions a second. */
final class Traffic implements AutoCloseable {
    private static final int TRANSACTIONS_A_SECOND = 100;

    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private final AtomicLong written = new AtomicLong();
    private final Connection connection;
    private final ScheduledFuture<?> writing;

    /** Inserts rows of 1 KB. {@code committed} is told the last id of each transaction. */
    Traffic(TestDatabase shop, int rate, LongConsumer committed) throws SQLException {
        this(shop, rate, Shape.KILOBYTE.insert("?", "?"), committed);
    }

    /** The statement takes the numbers of its first and last change. */
    Traffic(TestDatabase shop, int rate, String statement, LongConsumer committed) throws SQLException {
        int each = Math.max(1, rate / TRANSACTIONS_A_SECOND);
        connection = shop.connect();
        Runnable transaction = () -> {
            try {
                Sql.execute(connection, statement, written.get() + 1, written.get() + each);
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
            committed.accept(written.addAndGet(each));
        };
        writing = clock.scheduleAtFixedRate(transaction, 0, 1_000_000L * each / rate, TimeUnit.MICROSECONDS);
    }

    long written() {
        return written.get();
    }

    @Override
    public void close() throws SQLException {
        assertThat(writing.isDone()).as("the writer has failed").isFalse();
        clock.shutdown();
        await().until(clock::isTerminated);
        connection.close();
    }
}
