package io.lazaret.store.repair;

/** What a preview found for one record. */
public enum Forecast {
    PASSES,
    STILL_FAILS,
    /** Something newer has taken its place, so it needs no repair. */
    SUPERSEDED,
    /** It is closed or in another repair, or the patch does not apply to it. */
    SKIPPED;

    /** Whether the record becomes a member. One that still fails does, because the rules may be mended in time. */
    public boolean joins() {
        return this == PASSES || this == STILL_FAILS;
    }
}
