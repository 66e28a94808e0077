package io.lazaret.store.source;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How much log a source keeps for its slot.
 *
 * @param bytesPerSecond how fast the retained log has grown lately; below zero while it shrinks
 */
public record WalUsage(
        long restartLsn,
        long confirmedLsn,
        long currentLsn,
        long budgetBytes,
        long bytesPerSecond,
        Instant measuredAt) {

    public long retainedBytes() {
        return Math.max(0, currentLsn - restartLsn);
    }

    /** Log that has been written and is not yet in Kafka. */
    public long lagBytes() {
        return Math.max(0, currentLsn - confirmedLsn);
    }

    /** Empty while the retained log does not grow. */
    public Optional<Duration> timeToBudget() {
        return bytesPerSecond <= 0
                ? Optional.empty()
                : Optional.of(Duration.ofSeconds(Math.max(0, budgetBytes - retainedBytes()) / bytesPerSecond));
    }
}
