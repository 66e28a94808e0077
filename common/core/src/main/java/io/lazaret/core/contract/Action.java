package io.lazaret.core.contract;

/** What becomes of a record that breaks a rule. Where it breaks several, the one listed last here decides. */
public enum Action {
    /** Deliver it, and count the code. */
    WARN,
    QUARANTINE,
    /** Count it and let it go. The owner has accepted that by name. */
    DROP,
    /** Fail its batch, or stop its source, with an alert. */
    FAIL
}
