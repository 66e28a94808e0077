package io.lazaret.store.audit;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a walk along the audit trail found.
 *
 * @param faults the first hundred
 * @param checkpoint the newest entry's number and hash, for a later walk to look for; only of an intact trail
 */
public record Verification(
        boolean intact,
        long entries,
        List<Fault> faults,
        @Nullable String checkpoint) {
    public enum Kind {
        EDITED,
        REMOVED,
        CUT_OFF,
        REPLACED
    }

    public record Fault(Kind kind, long entry, String text) {}
}
