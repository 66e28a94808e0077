package io.lazaret.store.sync;

import io.lazaret.core.event.KeyRange;
import org.jspecify.annotations.Nullable;

/** How much of a table a sync reads, and how much of it the targets then sweep. */
public sealed interface SyncScope {

    record Whole() implements SyncScope {}

    record Range(KeyRange range) implements SyncScope {}

    /** Reads and sweeps nothing, and only tells the targets the table's shape. */
    record Shape() implements SyncScope {}

    static SyncScope of(@Nullable KeyRange range) {
        return range == null ? new Whole() : new Range(range);
    }
}
