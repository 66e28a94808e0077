package io.lazaret.platform.config;

/** What a target keeps of a row that leaves its table. The table itself has the live rows alone, in every mode. */
public enum DeleteMode {
    /** Nothing. */
    HARD,
    /** Its last state, once it is deleted. */
    SOFT,
    /** Every state that it had, with the times between which it was valid. */
    HISTORY
}
