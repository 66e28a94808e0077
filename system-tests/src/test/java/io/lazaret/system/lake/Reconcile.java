package io.lazaret.system.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.TestLazaret;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

public final class Reconcile {
    private Reconcile() {}

    /** The report of a reconciliation of the shop that has run to its end. Without tables, it covers them all. */
    public static JsonNode of(TestLazaret lazaret, String... tables) {
        RestClient ops = lazaret.as("ops");
        JsonNode id = ops.post("/reconciliations", Map.of("source", "shop", "tables", List.of(tables)))
                .path("id");
        JsonNode report = await().atMost(Duration.ofMinutes(10))
                .until(
                        () -> ops.get("/reconciliations/" + id),
                        run -> !run.path("status").asString().equals("RUNNING"));
        assertThat(report.path("status").asString()).as("%s", report).isEqualTo("DONE");
        return report;
    }
}
