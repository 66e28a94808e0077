package io.lazaret.core.event;

import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that happens to a whole table, written to every partition. It may come more than once.
 *
 * @param at the source's commit time at the floor
 * @param syncId zero for a TRUNCATE
 * @param range set where a sync covers only part of the table
 */
public record Marker(
        Kind kind,
        String source,
        TableName table,
        int schemaVersion,
        Version floor,
        Instant at,
        long syncId,
        @Nullable KeyRange range)
        implements Message {

    public enum Kind {
        /** READs at the floor's version follow. */
        SYNC_STARTED,
        /** Every READ is out. Seen on all partitions, it sweeps rows older than the floor, except held ones. */
        SYNC_ENDED,
        /** Ends a sync that only told the table's new shape, and sweeps nothing. */
        RESHAPED,
        /** Sweeps every row older than the floor, at once. */
        TRUNCATED
    }
}
