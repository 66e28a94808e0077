package io.lazaret.capture.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ThrottleTest {
    private static final int CEILING = 6400;
    private static final Duration QUICK = Duration.ofMillis(1);
    private static final Duration SLOWER = Duration.ofMillis(5);

    private final Throttle throttle = new Throttle(CEILING);

    @BeforeEach
    void knowTheSource() {
        throttle.learnUsual(QUICK);
    }

    @Test
    void slowerWritesMatterOnlyWhileTheApplicationWrites() {
        assertThat(rateAfter(new Throttle.Load(SLOWER, false, Duration.ZERO, 0)))
                .isEqualTo(CEILING);
        assertThat(rateAfter(new Throttle.Load(SLOWER, true, Duration.ZERO, 0))).isEqualTo(100);
        assertThat(rateAfter(new Throttle.Load(QUICK, true, Duration.ZERO, 0))).isEqualTo(CEILING);
    }

    @Test
    void aLaggingStandbySlowsTheSync() {
        assertThat(rateAfter(new Throttle.Load(QUICK, false, Duration.ofMinutes(1), 0)))
                .isEqualTo(100);
    }

    @Test
    void aFillingWalBudgetSlowsTheSync() {
        assertThat(rateAfter(new Throttle.Load(QUICK, false, Duration.ZERO, 0.4)))
                .isEqualTo(100);
    }

    private long rateAfter(Throttle.Load load) {
        for (int second = 0; second < 60; second++) {
            throttle.adapt(load);
        }
        return Math.round(throttle.rate());
    }
}
