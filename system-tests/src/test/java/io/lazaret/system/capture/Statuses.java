package io.lazaret.system.capture;

import static org.awaitility.Awaitility.await;

import io.lazaret.system.kit.TestLazaret;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads a source's status the way its tests need it. */
final class Statuses {
    private Statuses() {}

    static JsonNode awaitTable(TestLazaret lazaret, String source, String table, String status) {
        return await().until(
                        () -> lazaret.as("ops")
                                .get("/sources/" + source)
                                .path("tables")
                                .valueStream()
                                .filter(entry -> entry.path("name").asString().equals(table))
                                .findFirst()
                                .orElse(MissingNode.getInstance()),
                        entry -> entry.path("status").asString("").equals(status));
    }

    static List<String> alerts(TestLazaret lazaret, String source) {
        return lazaret.as("ops")
                .get("/alerts")
                .path("items")
                .valueStream()
                .filter(alert -> alert.path("source").asString().equals(source))
                .map(alert -> alert.path("code").asString())
                .toList();
    }
}
