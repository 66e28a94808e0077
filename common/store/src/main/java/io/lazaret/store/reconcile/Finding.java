package io.lazaret.store.reconcile;

import static java.util.Objects.requireNonNull;

import io.lazaret.store.reconcile.Reconciliation.Verdict;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One table against one target.
 *
 * @param cause why it was not compared, in which case it has no figures
 */
public record Finding(
        String table,
        String target,
        @Nullable String cause,
        @Nullable Figures figures) {
    /** Of each explanation, so many keys are kept for a table and target. All are counted. */
    public static final int MOST_LISTED = 10_000;

    /**
     * What the comparison measured. Rows that change during a scan make its sums differ; only differences count.
     *
     * @param deletedKeys the deletions that the target remembers
     * @param missedDeletes unexplained rows that only the target has
     * @param differingDays the latest of them, and only where a difference has lasted
     * @param cutShort so many rows were unexplained that the search for more was given up
     */
    public record Figures(
            Sums sums,
            long deletedKeys,
            long missedDeletes,
            int buckets,
            int differingBuckets,
            @Nullable String dateColumn,
            int days,
            List<Day> differingDays,
            int sampledKeys,
            Map<Explanation, Long> differences,
            boolean cutShort) {
        /** With each day as {@code show} gives it for the date column and the day. */
        public Figures withDays(BinaryOperator<String> show) {
            List<Day> shown = differingDays.stream()
                    .map(day -> new Day(show.apply(requireNonNull(dateColumn), day.day()), day.sums()))
                    .toList();
            return new Figures(
                    sums,
                    deletedKeys,
                    missedDeletes,
                    buckets,
                    differingBuckets,
                    dateColumn,
                    days,
                    shown,
                    sampledKeys,
                    differences,
                    cutShort);
        }
    }

    public record Sums(long sourceRows, long targetRows, String sourceChecksum, String targetChecksum) {}

    public record Day(String day, Sums sums) {}

    public long count(Explanation explanation) {
        return figures == null ? 0 : figures.differences().getOrDefault(explanation, 0L);
    }

    public Verdict verdict() {
        if (figures == null) {
            return Verdict.INCOMPLETE;
        }
        if (count(Explanation.UNEXPLAINED) > 0) {
            return Verdict.UNEXPLAINED;
        }
        return figures.differences().isEmpty() ? Verdict.EQUAL : Verdict.EXPLAINED;
    }
}
