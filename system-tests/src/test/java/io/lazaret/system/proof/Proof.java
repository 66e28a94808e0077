package io.lazaret.system.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A shop and its warehouse, and the operator who wants proof that they agree. */
final class Proof implements AutoCloseable {
    final TestDatabase shop = TestPostgres.shared().database("shop");
    final TestDatabase warehouse = TestPostgres.shared().database("warehouse");
    final TestLazaret lazaret;

    Proof(String tables, UnaryOperator<TestLazaret.Builder> setUp) {
        shop.sql(tables);
        lazaret = setUp.apply(TestLazaret.builder().source("shop", shop).target("warehouse", warehouse))
                .start();
        lazaret.awaitLive("shop");
    }

    RestClient ops() {
        return lazaret.as("ops");
    }

    JsonNode start(String... tables) {
        return ops().post(
                        "/reconciliations",
                        Map.of(
                                "source",
                                "shop",
                                "tables",
                                Stream.of(tables).map(name -> "public." + name).toList()));
    }

    JsonNode reconcile(String... tables) {
        return awaitEnd(start(tables));
    }

    JsonNode awaitEnd(JsonNode run) {
        return await().until(
                        () -> ops().get(path(run)),
                        report -> !report.path("status").asString().equals("RUNNING"));
    }

    static String path(JsonNode run) {
        return "/reconciliations/" + run.path("id");
    }

    /** Each as its table, key, kind, columns and explanation. Keys that kept changing are left out. */
    List<String> differences(JsonNode report) {
        assertThat(report.path("status").asString()).as("%s", report).isEqualTo("DONE");
        return lazaret.as("support")
                .get(path(report) + "/differences?limit=1000")
                .path("items")
                .valueStream()
                .map(row -> String.join(
                        " ",
                        row.path("table").asString().replace("public.", ""),
                        row.path("key").asString(),
                        row.path("kind").asString()
                                + row.path("columns")
                                        .valueStream()
                                        .map(JsonNode::asString)
                                        .toList(),
                        row.path("explanation").asString()))
                .filter(row -> !row.endsWith("IN_FLIGHT"))
                .toList();
    }

    long awaitHeld(String source, String key) {
        return await().until(
                        () -> ops().get("/quarantine?status=QUARANTINED&source=" + source)
                                .path("items")
                                .valueStream()
                                .filter(item -> item.path("key").asString().equals(key))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow()
                .path("id")
                .asLong();
    }

    /** Proposes and approves a remedy for one record, and waits for the status that it leads to. */
    void decide(long record, String part, Object change, String status) {
        JsonNode repair = lazaret.as("approver")
                .post("/repairs", Map.of("record_ids", List.of(record), part, change, "reason", "a typo"));
        lazaret.as("second")
                .post("/repairs/" + repair.path("id") + "/approval", Map.of("digest", repair.path("digest")));
        await().until(() -> ops().get("/quarantine/" + record).path("status").asString(), status::equals);
    }

    @Override
    public void close() {
        lazaret.close();
    }
}
