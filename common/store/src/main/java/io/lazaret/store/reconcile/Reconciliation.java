package io.lazaret.store.reconcile;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One comparison of a source with its targets. It has a verdict only once it is done.
 *
 * @param tables empty for all
 * @param heals the reconciliation whose unexplained rows it checks again, after the sync {@code syncId}
 * @param healedBy the reconciliation that does so for this one
 * @param startedAt absent while it waits its turn
 * @param tableCount how many findings it will have, once that is known
 * @param cause why it failed
 */
public record Reconciliation(
        long id,
        String source,
        List<String> tables,
        String requestedBy,
        Instant requestedAt,
        @Nullable Long heals,
        @Nullable Long syncId,
        @Nullable Long healedBy,
        Status status,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt,
        int tableCount,
        @Nullable Verdict verdict,
        @Nullable Long unexplainedCount,
        @Nullable String cause) {
    public enum Status {
        RUNNING,
        DONE,
        FAILED
    }

    /** From best to worst. A whole has the worst of its parts. */
    public enum Verdict {
        EQUAL,
        /** Every difference has a name. */
        EXPLAINED,
        /** Nothing unexplained was found, but some table could not be compared. */
        INCOMPLETE,
        UNEXPLAINED
    }
}
