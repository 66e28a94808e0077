package io.lazaret.system.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.event.Barrier;
import io.lazaret.core.version.Version;
import io.lazaret.standalone.run.Service;
import io.lazaret.store.delivery.TargetProgress;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** No sink runs. The test reports a target's progress itself, and lets time pass by moving the last report back. */
class CatchUpEstimateTest {
    @AutoClose
    final TestLazaret lazaret = TestLazaret.builder()
            .source("shop", TestPostgres.shared().database("shop"))
            .target("warehouse", TestPostgres.shared().database("warehouse"))
            .only(Service.API)
            .start();

    private Instant through = Instant.now().minus(10, ChronoUnit.HOURS);

    @Test
    void anOutageDoesNotCountAgainstThePaceAfterIt() {
        advance(0, 0);
        advance(60, 60);
        assertThat(estimate().isNumber()).as("level with the source").isFalse();

        advance(3_600, 5);
        assertThat(estimate().isNumber()).as("too early to tell").isFalse();

        advance(60, 600);
        advance(60, 600);
        long behind = 36_000 - 60 - 5 - 1_200;
        assertThat(estimate().asLong()).isBetween(behind / 9, behind / 7);

        pass(30 * 86_400);
        assertThat(estimate().isNumber()).as("stopped again").isFalse();
    }

    private void advance(int secondsSpent, int secondsCovered) {
        pass(secondsSpent);
        through = through.plusSeconds(secondsCovered);
        lazaret.bean(TargetProgress.class)
                .record("warehouse", new Barrier("shop", new Version(1, through.getEpochSecond(), 0, 0), through));
    }

    private void pass(int seconds) {
        lazaret.store()
                .sql("update target_progress set moved_at = moved_at - interval '%d seconds'".formatted(seconds));
    }

    private JsonNode estimate() {
        return lazaret.as("ops")
                .get("/overview")
                .requiredAt("/flows/0/targets/0")
                .path("catch_up_seconds");
    }
}
