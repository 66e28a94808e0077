package io.lazaret.store.monitor;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far a target is behind a source.
 *
 * @param pace how many seconds of the source's time the target has lately covered in a second; absent at first
 */
public record Lag(
        String source,
        String target,
        Instant completeThrough,
        double seconds,
        @Nullable Double pace) {
    /** Barriers come some seconds apart, so a target that is this close has caught up. */
    private static final double CAUGHT_UP_SECONDS = 15;

    private static final double SLOWEST_GAINING_PACE = 1.02;

    /** If it keeps its pace. Absent while it is not gaining. */
    public @Nullable Long catchUpSeconds() {
        if (seconds <= CAUGHT_UP_SECONDS) {
            return 0L;
        }
        return pace == null || pace < SLOWEST_GAINING_PACE ? null : Long.valueOf(Math.round(seconds / (pace - 1)));
    }

    public boolean exceeds(Duration limit) {
        return seconds > limit.toSeconds();
    }
}
