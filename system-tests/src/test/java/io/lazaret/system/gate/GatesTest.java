package io.lazaret.system.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.core.schema.TableName;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.count.Outcome;
import io.lazaret.store.count.Tally;
import io.lazaret.store.count.ValidationCounts;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class GatesTest {
    private static final String CONTRACT = """
            stream: %s
            id_field: id
            fields:
              id: {type: integer}
              note: {}
              currency: {format: currency}
            """;
    private static final String GATES = """
            lazaret.gates:
              flood-limit: 2MB
              custom:
                supplier: {source: "supplier_*", baseline: 5, action: pause}
                payments: {source: payments, reason: INVALID_CURRENCY, budget: 0%, min-sample: 1, action: freeze}
                rollout: {source: "rollout*", budget: 10%, min-sample: 50, action: rollback}
            """;

    static TestDatabase dw = TestPostgres.shared().database("dw");

    @AutoClose
    static TestLazaret lazaret;

    private static int nextId;

    @BeforeAll
    static void start() {
        var builder = TestLazaret.builder().target("warehouse", dw).settings(GATES);
        Stream.of("supplier_a", "supplier_b", "payments", "bystander", "rollout", "rollout_old", "flooded", "drifting")
                .forEach(stream -> builder.contract(stream, CONTRACT.formatted(stream)));
        lazaret = builder.start();
    }

    @Test
    void aSupplierThatJumpsIsPausedWhileTheOthersFlowAndNothingIsMissingAfterRelease() {
        hadInThePastHour("supplier_a", 9_980, 20);
        hadInThePastHour("supplier_b", 9_980, 20);

        send("supplier_a", 920, 80);
        JsonNode trip = awaitTrip("supplier_a", "supplier");
        assertThat(trip.path("cause").asString())
                .isEqualTo("80 of 1,000 records (8%) were held within 5 min, against its usual 0.2%");

        send("supplier_a", 920, 80);
        send("supplier_b", 998, 2);
        awaitRows("supplier_b", 998);
        awaitRows("supplier_a", 920);
        assertThat(lazaret.cli("gate", "list").out())
                .contains("PAUSE of supplier_a by gate supplier")
                .doesNotContain("supplier_b");

        String release = "/gates/trips/" + trip.path("id") + "/release";
        assertThat(lazaret.as("support")
                        .send("POST", release, "{\"reason\": \"mended\"}")
                        .status())
                .isEqualTo(403);
        assertThat(lazaret.as("ops")
                        .send("POST", release, "{\"reason\": \" \"}")
                        .status())
                .isEqualTo(400);
        assertThat(lazaret.cli("gate", "release", trip.path("id").asString(), "--reason", "the supplier has a fix")
                        .exitCode())
                .isZero();
        assertThat(lazaret.as("ops")
                        .send("POST", release, "{\"reason\": \"again\"}")
                        .status())
                .isEqualTo(409);

        awaitRows("supplier_a", 1_840);
        await().untilAsserted(() -> assertThat(lazaret.as("support")
                        .get("/quarantine?source=supplier_a")
                        .path("total")
                        .asInt())
                .isEqualTo(160));
        assertThat(alertCodes("supplier_a")).doesNotContain("GATE:supplier");
        assertThat(
                        lazaret.store()
                                .value(
                                        "select actor || detail from audit_entry where action = 'GATE_RELEASED' and subject = 'source:supplier_a'"))
                .startsWith("ops")
                .endsWith("the supplier has a fix");
    }

    @Test
    void byDefaultAJumpOnlyAlerts() {
        hadInThePastHour("drifting", 9_980, 20);

        send("drifting", 920, 80);
        JsonNode trip = awaitTrip("drifting", "jump");
        send("drifting", 10, 0);

        awaitRows("drifting", 930);
        JsonNode alert = alerts("drifting").findFirst().orElseThrow();
        assertThat(lazaret.as("ops")
                        .send("DELETE", "/alerts/" + alert.path("id"), "")
                        .status())
                .isEqualTo(409);
        release(trip);
        assertThat(alertCodes("drifting")).isEmpty();
    }

    @Test
    void aFreezeHoldsEveryStreamUntilItsRelease() {
        send("payments", 0, 1);
        JsonNode trip = awaitTrip("payments", "payments");
        lazaret.contract("latecomer", CONTRACT.formatted("latecomer"));
        await().untilAsserted(() ->
                assertThat(lazaret.bean(Obstacles.class).isPaused("latecomer")).isTrue());
        assertThat(lazaret.bean(Obstacles.class).isPaused("bystander")).isTrue();
        send("bystander", 5, 0);

        release(trip);

        awaitRows("bystander", 5);

        assertThat(lazaret.bean(Obstacles.class).isPaused("latecomer")).isFalse();
    }

    @Test
    void aNewVersionThatHoldsTooMuchIsRolledBack() {
        int first = versionOf("rollout");
        lazaret.contract("rollout", CONTRACT.formatted("rollout").replace("format: currency", "allowed: [USD]"));
        await().until(() -> lazaret.bean(Contracts.class)
                        .current()
                        .forStream("rollout")
                        .orElseThrow()
                        .version()
                > first);

        send("rollout", 100, 0);

        assertThat(awaitTrip("rollout", "rollout").path("action").asString()).isEqualTo("ROLLBACK");
        assertThat(versionOf("rollout")).isEqualTo(first);
        await().until(() -> lazaret.bean(Contracts.class)
                        .current()
                        .forStream("rollout")
                        .orElseThrow()
                        .version()
                == first);
        send("rollout", 7, 0);
        awaitRows("rollout", 7);
    }

    @Test
    void withNoVersionToBlameTheSourceIsPausedInstead() {
        send("rollout_old", 50, 50);

        assertThat(awaitTrip("rollout_old", "rollout").path("action").asString())
                .isEqualTo("PAUSE");
    }

    @Test
    void aFloodPausesItsStreamAndAReleaseAllowsAsMuchAgain() {
        send("flooded", 0, 30, "x".repeat(100_000));
        JsonNode trip = awaitTrip("flooded", "flood");
        assertThat(lazaret.bean(Obstacles.class).isPaused("flooded")).isTrue();
        send("flooded", 3, 1);

        release(trip);

        awaitRows("flooded", 3);
        send("flooded", 0, 30, "x".repeat(100_000));
        assertThat(awaitTrip("flooded", "flood").path("id")).isNotEqualTo(trip.path("id"));
    }

    /** A test cannot wait for a day's history, so it writes the counts that such a day would have left. */
    private static void hadInThePastHour(String stream, int passed, int held) {
        var tally = new Tally();
        var scope = new Tally.Scope(LocalDate.EPOCH, TableName.ofStream(stream), "earlier", false, 0, 0);
        IntStream.range(0, passed + held)
                .forEach(i -> tally.add(scope, i < held ? Outcome.HELD : Outcome.PASSED, List.of()));
        lazaret.bean(ValidationCounts.class).add(stream, Instant.now().minus(Duration.ofHours(1)), tally);
    }

    private static void send(String stream, int good, int bad) {
        send(stream, good, bad, "");
    }

    private static void send(String stream, int good, int bad, String note) {
        String lines = IntStream.range(0, good + bad)
                .mapToObj(i -> "{\"id\": %d, \"note\": \"%s\", \"currency\": \"%s\"}\n"
                        .formatted(nextId++, note, i < bad ? "EURO" : "EUR"))
                .collect(joining());
        lazaret.as("ops")
                .upload("/streams/" + stream + "/batches", "application/x-ndjson", lines.getBytes(UTF_8))
                .ok();
    }

    private static void awaitRows(String stream, int rows) {
        dw.awaitValue("select count(*) from events." + stream, Integer.toString(rows));
    }

    private static JsonNode awaitTrip(String source, String gate) {
        return await().until(
                        () -> lazaret.as("support")
                                .get("/gates")
                                .path("trips")
                                .valueStream()
                                .filter(trip -> trip.path("source").asString().equals(source)
                                        && trip.path("gate").asString().equals(gate))
                                .filter(trip -> !trip.hasNonNull("released_at"))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private static void release(JsonNode trip) {
        lazaret.as("ops").post("/gates/trips/" + trip.path("id") + "/release", "{\"reason\": \"looked into\"}");
    }

    private static Stream<JsonNode> alerts(String source) {
        return lazaret.as("support")
                .get("/alerts")
                .path("items")
                .valueStream()
                .filter(alert -> alert.path("source").asString().equals(source));
    }

    private static List<String> alertCodes(String source) {
        return alerts(source).map(alert -> alert.path("code").asString()).toList();
    }

    private static int versionOf(String contract) {
        return lazaret.as("support")
                .get("/contracts/" + contract)
                .path("version")
                .asInt();
    }
}
