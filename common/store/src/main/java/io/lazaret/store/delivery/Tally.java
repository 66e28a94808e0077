package io.lazaret.store.delivery;

/**
 * What became of the records that reached a target.
 *
 * @param superseded the target already had something newer
 * @param duplicate the target had seen this very record
 * @param refused sent to quarantine by the target
 */
public record Tally(long applied, long superseded, long duplicate, long refused) {
    public Tally plus(Tally other) {
        return new Tally(
                applied + other.applied,
                superseded + other.superseded,
                duplicate + other.duplicate,
                refused + other.refused);
    }
}
