package io.lazaret.store.quarantine;

import java.util.Set;

/**
 * Every way in which a held record's status may change.
 *
 * <pre>
 * QUARANTINED → PENDING_APPROVAL → APPROVED → REPLAYING → REPLAYED
 *      ▲──────── RELEASE ─┤            ▲── RETAKE ─┴──────────┴── SUPERSEDED ◄─ any open status
 *      ▲──────── FAIL ────┼────────────┴───────────┘
 *                         └─► DROPPED                     ERASED ◄─ any status
 * </pre>
 */
public enum Transition {
    PROPOSE(Status.PENDING_APPROVAL, Status.QUARANTINED),
    /** Its repair was rejected or withdrawn before anything was sent. */
    RELEASE(Status.QUARANTINED, Status.PENDING_APPROVAL, Status.APPROVED),
    APPROVE(Status.APPROVED, Status.PENDING_APPROVAL),
    /** A standing repair was approved before the record came, or its schema change was. */
    APPROVE_STANDING(Status.APPROVED, Status.QUARANTINED),
    DROP(Status.DROPPED, Status.PENDING_APPROVAL),
    CLAIM(Status.REPLAYING, Status.APPROVED),
    /** It still fails, a target refused it again, or it is out of attempts. */
    FAIL(Status.QUARANTINED, Status.REPLAYING),
    CONFIRM(Status.REPLAYED, Status.REPLAYING),
    SUPERSEDE(Status.SUPERSEDED, Status.QUARANTINED, Status.PENDING_APPROVAL, Status.APPROVED, Status.REPLAYING),
    /** The source has repeated the row at a newer version, which the repair must outrank too. */
    RETAKE(Status.APPROVED, Status.REPLAYING, Status.REPLAYED, Status.SUPERSEDED),
    ERASE(
            Status.ERASED,
            Status.QUARANTINED,
            Status.PENDING_APPROVAL,
            Status.APPROVED,
            Status.REPLAYING,
            Status.REPLAYED,
            Status.SUPERSEDED,
            Status.DROPPED);

    private final Status to;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<Status> from;

    Transition(Status to, Status... from) {
        this.to = to;
        this.from = Set.of(from);
    }

    public boolean startsAt(Status status) {
        return from.contains(status);
    }

    Status to() {
        return to;
    }

    String[] from() {
        return from.stream().map(Status::name).toArray(String[]::new);
    }
}
