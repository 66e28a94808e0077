package io.lazaret.store.shadow;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the live table and the one beside it differ, at one point of the source's history. It holds no value.
 *
 * @param changedRows those in both whose text differs in a column that both have
 * @param onlyOnLive the indexes, constraints and triggers that users have given the live table, if the other has fewer
 */
public record ShadowDifference(
        Instant measuredAt,
        long liveRows,
        long shadowRows,
        long onlyInLive,
        long onlyInShadow,
        long changedRows,
        List<ColumnPair> columns,
        List<String> onlyOnLive) {

    /** One column, as {@code name type} in each table that has it. */
    public record ColumnPair(
            String name, @Nullable String live, @Nullable String shadow, long changedRows) {}
}
