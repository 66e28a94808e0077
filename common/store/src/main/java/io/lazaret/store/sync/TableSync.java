package io.lazaret.store.sync;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.event.KeyRange;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One table's share of a sync job.
 *
 * <pre>
 * WAITING → READING → SENT → DONE
 *    └─────────┴─► CANCELLED, or REPLACED by a new one because the table has changed
 * </pre>
 *
 * @param start absent while it waits for its floor
 */
public record TableSync(
        long id,
        long jobId,
        TableName table,
        SyncScope scope,
        Status status,
        boolean paused,
        @Nullable Start start,
        Progress progress) {

    public enum Status {
        WAITING,
        READING,
        /** All of it is in Kafka, and some target has yet to sweep. */
        SENT,
        DONE,
        CANCELLED,
        REPLACED;

        public boolean isOpen() {
            return this == WAITING || this == READING || this == SENT;
        }
    }

    /** What is fixed once the floor is known. */
    public record Start(Version floor, Instant floorAt, int schemaVersion, String layout, List<String> targets) {}

    /** Slots measure the table's files, so they tell the share that is read without a count of its rows. */
    public record Progress(
            long slotsTotal,
            long slotsRead,
            long rows,
            long bytes,
            @Nullable Instant startedAt,
            @Nullable Instant endedAt) {}

    public @Nullable KeyRange range() {
        return scope instanceof SyncScope.Range ranged ? ranged.range() : null;
    }

    public boolean isWhole() {
        return scope instanceof SyncScope.Whole;
    }

    public Start requireStart() {
        return requireNonNull(start);
    }
}
