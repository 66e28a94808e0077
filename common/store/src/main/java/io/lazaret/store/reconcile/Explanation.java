package io.lazaret.store.reconcile;

/** Why a row differs. */
public enum Explanation {
    UNEXPLAINED,
    /** The key kept changing while it was compared, and its changes kept arriving. */
    IN_FLIGHT,
    /** Its newest change waits in quarantine. */
    HELD,
    /** The target has what an approved repair made of the source's row. */
    REPAIRED,
    /** A rule or an approved decision gave its newest change up. */
    DROPPED,
    ERASED
}
