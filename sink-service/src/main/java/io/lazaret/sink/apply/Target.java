package io.lazaret.sink.apply;

import io.lazaret.core.erasure.Erasable;
import io.lazaret.core.schema.Migration;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.kafka.TopicHandler;
import io.lazaret.store.erasure.ErasureOrder;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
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
    /**
     * Commits an approved migration, unless the target has it already. For a table that is not there it is only recorded.
     *
     * @throws Refused with nothing changed, if something of the user's is in the way; the target stays usable
     */
    void migrate(Migration migration) throws SQLException;

    /** The tables that were altered by hand, each with the difference. They refuse rows until they are put back. */
    Map<TableName, String> alterations() throws SQLException;

    /** Hands over what the store has not been told yet, and forgets it only if {@code store} returns. */
    void report(int partitions, Consumer<Report> store) throws SQLException;

    /** Forgets keys deleted before that time, as far as no barrier or running sync needs them, and raises the horizon. */
    void prune(int partitions, Instant deletedBefore) throws SQLException;

    /** How many rows {@link #erase} would remove, history included. */
    long countErasable(List<Erasable> rows) throws SQLException;

    /**
     * Removes every version of the rows for good, commits, and says how many there were. It may be told more than once.
     *
     * @throws Refused if something of the user's is in the way, and then nothing is removed
     */
    long erase(ErasureOrder order) throws SQLException;

    @Override
    void close() throws SQLException;
}
