package io.lazaret.store.erasure;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request to erase, which is its own receipt once it is done. It shows no erased value.
 *
 * <pre>
 * PREVIEWING → PENDING_APPROVAL → ERASING → DONE        PREVIEWING, ERASING ⇄ STOPPED
 *      └──────────────┴─► REJECTED
 * </pre>
 *
 * @param tables those that are searched
 * @param digest a keyed hash of what was asked for
 * @param cause why it waits or has stopped
 * @param found by the preview
 * @param left where copies may remain, and until when
 */
public record Erasure(
        long id,
        String source,
        Kind kind,
        List<String> tables,
        String digest,
        String reason,
        String requestedBy,
        Instant requestedAt,
        State status,
        @Nullable String cause,
        @Nullable String decidedBy,
        @Nullable Instant decidedAt,
        @Nullable Instant finishedAt,
        @Nullable Traces found,
        @Nullable Traces removed,
        List<TargetRows> targets,
        List<Leftover> left) {

    public enum Kind {
        SUBJECT,
        KEY,
        EVENT_ID
    }

    public enum State {
        PREVIEWING,
        PENDING_APPROVAL,
        ERASING,
        /** Something could not be read or removed. Nothing was skipped. */
        STOPPED,
        DONE,
        REJECTED
    }

    /** Rows in one target, history included. A number is absent until the target has answered. */
    public record TargetRows(
            String target, @Nullable Long found, @Nullable Long removed) {}

    /**
     * A copy that is out of Lazaret's reach.
     *
     * @param until absent where only its owner can end it
     */
    public record Leftover(
            String place, String what, @Nullable Instant until) {}

    /** An approved erasure has left its marks, and can only go on. */
    public boolean mayBeRejected() {
        return decidedBy == null;
    }

    /** Its name in the audit trail. */
    public String subject() {
        return "erasure:" + id;
    }
}
