package io.lazaret.sink.apply;

import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.kafka.TopicHandler;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;

/**
 * One connection to a place that receives one source's records. It only stores: what wins, what is held and what is
 * receipted is decided in this package. After an exception it is closed and never used again.
 */
public interface Target extends AutoCloseable {
    <T> T withOffsets(TopicHandler.OffsetWork<T> work) throws SQLException;

    /** Starts the transaction that moves the batch's offsets. It fails if another reader has moved them. */
    TargetTransaction begin(TopicBatch batch) throws SQLException;

    /** The least time between two batches that are not full. */
    default Duration linger() {
        return TopicHandler.LINGER;
    }

    /** A target whose commits are dear may leave them to {@link #report}, and says here when one is due. */
    default boolean wantsToReport() {
        return false;
    }

    /** Hands over what the store has not been told yet, and forgets it only if {@code store} returns. */
    void report(int partitions, Consumer<Report> store) throws SQLException;

    /** Forgets keys deleted before that time, as far as no barrier or running sync needs them, and raises the horizon. */
    void prune(int partitions, Instant deletedBefore) throws SQLException;

    @Override
    void close() throws SQLException;
}
