package io.lazaret.store.count;

/** What validation made of one raw record. Every record has exactly one outcome. */
public enum Outcome {
    /** Sent on as it came. Its reasons are warnings. */
    PASSED,

    /** It opened a record in quarantine. */
    HELD,
    /** It failed, and equals a record that quarantine has already, open or repaired. */
    ALREADY_HELD,
    /** Left out by a rule whose owner has accepted that. */
    DROPPED,
    /** A change that the source delivered a second time. */
    DUPLICATE,
    /** Left out because an erasure covers it. */
    ERASED
}
