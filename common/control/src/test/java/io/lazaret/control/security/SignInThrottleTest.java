package io.lazaret.control.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class SignInThrottleTest {
    @Test
    void afterFiveTriesANameGetsOneEveryHalfMinute() {
        var throttle = new SignInThrottle();
        Instant start = Instant.EPOCH;
        for (int i = 0; i < 5; i++) {
            assertThat(throttle.admit("ops", start)).isTrue();
        }

        assertThat(throttle.admit("ops", start.plusSeconds(29))).isFalse();
        assertThat(throttle.admit("admin", start.plusSeconds(29))).isTrue();
        assertThat(throttle.admit("ops", start.plusSeconds(30))).isTrue();
        assertThat(throttle.admit("ops", start.plusSeconds(31))).isFalse();

        throttle.forget("ops");
        assertThat(throttle.admit("ops", start.plusSeconds(31))).isTrue();
    }
}
