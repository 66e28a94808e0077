package io.lazaret.store.gate;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What validation made of a source's records in some minutes.
 *
 * @param judged how many there were, not counting duplicates and the rows of a sync
 */
public record Sample(long judged, List<Faults> faults) {
    /** Stands for every held record, whatever its reasons. */
    public static final String ANY_HELD = "";

    /** The records that had one reason under one rule version. Warnings and drops count under their own codes. */
    public record Faults(String reason, int ruleVersion, long records) {}

    public long records(String reason) {
        return of(reason).mapToLong(Faults::records).sum();
    }

    /** The rule version that found most of them. */
    public int mainRuleVersion(String reason) {
        return of(reason)
                .max(Comparator.comparingLong(Faults::records))
                .map(Faults::ruleVersion)
                .orElse(0);
    }

    private Stream<Faults> of(String reason) {
        return faults.stream().filter(found -> found.reason().equals(reason));
    }
}
