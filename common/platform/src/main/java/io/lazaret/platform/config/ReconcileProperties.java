package io.lazaret.platform.config;

import java.time.Duration;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * When sources are compared with their targets unasked.
 *
 * @param every the time from one reconciliation of a source to the next; zero for none
 * @param canaryEvery the time between canaries; zero for none outside a reconciliation
 * @param patience how long a reconciliation waits for a stage, a sync or a lock that does not move
 */
public record ReconcileProperties(
        @DefaultValue("24h") Duration every,
        @DefaultValue("5m") Duration canaryEvery,
        @DefaultValue("2m") Duration patience) {
    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofDays(366);

    public ReconcileProperties {
        if (!(every.isZero() || isSound(every))
                || !(canaryEvery.isZero() || isSound(canaryEvery))
                || !isSound(patience)) {
            throw new IllegalArgumentException(
                    "The times under lazaret.reconcile must be from 1s to 366d, such as 5m. Only every and canary-every may be 0, which turns them off.");
        }
    }

    private static boolean isSound(Duration time) {
        return time.compareTo(SHORTEST) >= 0 && time.compareTo(LONGEST) <= 0;
    }
}
