package io.lazaret.control.overview;

import io.lazaret.store.count.Volume;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The recent past in equal steps, oldest first. The last step is still running.
 *
 * @param reasons the commonest among held and dropped records, and last the rest together
 */
public record Trend(Period period, long stepSeconds, List<Point> points, List<Reason> reasons) {
    public enum Period {
        HOUR(Duration.ofMinutes(1), 60),
        DAY(Duration.ofMinutes(15), 96),
        WEEK(Duration.ofHours(2), 84);

        final Duration step;
        final int steps;

        Period(Duration step, int steps) {
            this.step = step;
            this.steps = steps;
        }
    }

    /** {@code lagSeconds} is the worst of any target, and absent where nothing measured it. */
    public record Point(Instant at, Volume volume, @Nullable Double lagSeconds) {}

    /** One count for each point. */
    public record Reason(String code, List<Long> records) {}
}
