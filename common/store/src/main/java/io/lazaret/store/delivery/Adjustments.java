package io.lazaret.store.delivery;

import java.util.List;

/**
 * What has come since a settlement and belongs to it. Amounts are payload, so they are read in the target.
 *
 * @param corrections settled events that now have a higher version
 * @param repairs events that were held then and have been repaired since
 * @param late events that had been received then and had not yet reached the target
 * @param items the first hundred
 */
public record Adjustments(long corrections, long repairs, long late, List<Item> items) {
    public enum Reason {
        CORRECTION,
        REPAIR,
        LATE
    }

    /** The version that now stands, by where it came in. */
    public record Item(Reason reason, String batch, long line) {}
}
