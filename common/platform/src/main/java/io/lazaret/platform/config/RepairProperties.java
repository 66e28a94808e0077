package io.lazaret.platform.config;

import java.time.Duration;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How repairs are approved and replayed.
 *
 * @param secondApprover a team of one turns it off
 * @param replayRate records a second, for each replay and all its workers together
 * @param replayLease how long a worker that has gone silent keeps its records
 * @param replayAttempts after so many failed tries a record goes back to quarantine
 */
public record RepairProperties(
        @DefaultValue("true") boolean secondApprover,
        @DefaultValue("10000") int replayRate,
        @DefaultValue("15s") Duration replayLease,
        @DefaultValue("5") int replayAttempts) {

    public RepairProperties {
        if (replayRate < 1 || replayAttempts < 1 || replayLease.compareTo(Duration.ofSeconds(1)) < 0) {
            throw new IllegalArgumentException(
                    "repairs.replay-rate and repairs.replay-attempts must be at least 1, and repairs.replay-lease at least 1s.");
        }
    }
}
