package io.lazaret.store.gate;

import io.lazaret.platform.config.GateAction;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One time that a gate tripped for a source.
 *
 * @param action what was done, which for a rollback that was not possible is a pause
 * @param quietUntil the gate passes over the records that were judged before this
 */
public record Trip(
        long id,
        String gate,
        String source,
        GateAction action,
        String cause,
        Instant trippedAt,
        @Nullable Instant releasedAt,
        @Nullable String releasedBy,
        @Nullable String releaseReason,
        @Nullable Instant quietUntil) {

    public boolean open() {
        return releasedAt == null;
    }
}
