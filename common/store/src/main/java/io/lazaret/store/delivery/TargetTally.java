package io.lazaret.store.delivery;

/**
 * What became of the records that reached a target.
 *
 * @param superseded the target already had something newer
 * @param duplicate the target had seen this very record
 * @param refused sent to quarantine by the target
 */
public record TargetTally(long applied, long superseded, long duplicate, long refused) {
    public TargetTally plus(TargetTally other) {
        return new TargetTally(
                applied + other.applied,
                superseded + other.superseded,
                duplicate + other.duplicate,
                refused + other.refused);
    }
}
