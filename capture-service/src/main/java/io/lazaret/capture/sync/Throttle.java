package io.lazaret.capture.sync;

import com.google.common.util.concurrent.RateLimiter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The rate at which a source's syncs read. It halves while the source is under strain, and creeps back to the ceiling. */
final class Throttle {
    /** The rate never falls under this part of the ceiling, so that a sync ends. */
    private static final int LOWEST_PART = 64;

    private static final int STEPS_TO_CEILING = 32;
    private static final Duration SLOW_WRITE_ON_IDLE_SOURCE = Duration.ofMillis(100);
    private static final Duration SLACK = Duration.ofMillis(1);
    private static final Duration LAGGING_STANDBY = Duration.ofSeconds(5);
    private static final double WAL_SHARE = 0.25;

    /**
     * What a source showed during the last second or so.
     *
     * @param writeLatency the mean time of Lazaret's own small commits
     * @param walShare the part of the WAL budget that is in use
     */
    record Load(Duration writeLatency, boolean applicationWrites, Duration standbyLag, double walShare) {}

    private final double ceiling;
    private final RateLimiter limiter;
    private @Nullable Duration usualLatency;

    Throttle(long ceilingBytesPerSecond) {
        ceiling = (double) ceilingBytesPerSecond;
        limiter = RateLimiter.create(ceiling / 2);
    }

    /** For commits made while no chunk was being read. */
    void learnUsual(Duration writeLatency) {
        usualLatency = usualLatency == null
                ? writeLatency
                : usualLatency.multipliedBy(3).plus(writeLatency).dividedBy(4);
    }

    void adapt(Load load) {
        Duration bearable = load.applicationWrites() && usualLatency != null
                ? usualLatency.multipliedBy(3).dividedBy(2).plus(SLACK)
                : SLOW_WRITE_ON_IDLE_SOURCE;
        boolean strained = load.writeLatency().compareTo(bearable) > 0
                || load.standbyLag().compareTo(LAGGING_STANDBY) > 0
                || load.walShare() > WAL_SHARE;
        double next = strained ? rate() / 2 : rate() + ceiling / (load.applicationWrites() ? STEPS_TO_CEILING : 4);
        limiter.setRate(Math.max(ceiling / LOWEST_PART, Math.min(ceiling, next)));
    }

    double rate() {
        return limiter.getRate();
    }

    /** Waits until the bytes read before these are paid for. */
    void spend(long bytes) {
        limiter.acquire((int) Math.max(1, Math.min(Integer.MAX_VALUE, bytes)));
    }
}
