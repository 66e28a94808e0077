package io.lazaret.store.quarantine;

import java.util.Set;

/** Where a held record stands. {@link Transition} says how it moves. */
public enum Status {
    QUARANTINED,
    PENDING_APPROVAL,
    APPROVED,
    REPLAYING,
    /** Every target has the repaired record. */
    REPLAYED,
    /** Something newer has taken its place. */
    SUPERSEDED,
    /** Given up, by an approved decision. */
    DROPPED,
    /** Only its digests are left. */
    ERASED;

    public static final Set<Status> OPEN = Set.of(QUARANTINED, PENDING_APPROVAL, APPROVED, REPLAYING);

    public boolean isOpen() {
        return OPEN.contains(this);
    }
}
