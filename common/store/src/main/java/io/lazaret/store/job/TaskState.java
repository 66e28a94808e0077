package io.lazaret.store.job;

/** Where one record of a replay stands. */
public enum TaskState {
    QUEUED,
    /** A worker has it. */
    LEASED,
    /** It is in the valid topic, and the targets have not all answered. */
    SENT,
    REPLAYED,
    SUPERSEDED,
    ERASED,
    /** The record is back in quarantine. */
    FAILED,
    /** It was never tried. */
    CANCELLED,
    /** It had no approved repair, or was in another replay. */
    SKIPPED
}
