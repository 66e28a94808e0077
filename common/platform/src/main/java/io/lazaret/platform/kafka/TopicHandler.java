package io.lazaret.platform.kafka;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;

/** What a {@link TopicReader} does with its records. It keeps its offsets where it keeps its effects. */
public interface TopicHandler extends AutoCloseable {
    Duration LINGER = Duration.ofMillis(100);

    /** Runs work on the offsets in a transaction of its own. */
    interface OffsetWork<T> {
        T run(OffsetTable offsets, Connection connection) throws SQLException;
    }

    /** Commits the work before it returns. */
    <T> T withOffsets(OffsetWork<T> work) throws SQLException;

    /** Commits the batch's effects together with {@link OffsetTable#advance}. An exception has it read again. */
    void handle(TopicBatch batch) throws Exception;

    /** Whether a reader with no offsets may begin where retention has cut the topic, because a sync gives it the rest. */
    default boolean mayBeginLate() {
        return false;
    }

    /** Called before the first batch, and whenever the group deals the partitions anew. */
    default void assigned(Set<Integer> partitions) throws Exception {}

    /** Asked before every poll. While it is true, records wait in Kafka. */
    default boolean isPaused() {
        return false;
    }

    /** Asked after every batch. If so, this handler is closed, and a new one reads on from the stored offsets. */
    default boolean wantsRestart() {
        return false;
    }

    /** The least time between two batches that are not full. A commit costs about the same whatever it holds. */
    default Duration linger() {
        return LINGER;
    }

    /** Called after a poll that brought nothing. */
    default void idle() throws Exception {}

    @Override
    default void close() throws SQLException {}
}
