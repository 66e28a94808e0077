package io.lazaret.store.reconcile;

import io.lazaret.core.event.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One key at which a target is not as its source.
 *
 * @param columns those whose values differ, for a changed row
 * @param recordId the held record that explains it
 */
public record Difference(
        Row key,
        Kind kind,
        Explanation explanation,
        List<String> columns,
        @Nullable Long recordId) {
    public enum Kind {
        /** Only the source has the row. */
        MISSING,
        /** The target has a row that the source has not: a missed delete, or one that somebody added. */
        EXTRA,
        CHANGED
    }
}
