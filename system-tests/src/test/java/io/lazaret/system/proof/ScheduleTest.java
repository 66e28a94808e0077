package io.lazaret.system.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What goes on unasked, and what happens when things stop: the schedule, canaries, locks and restarts. */
@Tag("slow")
class ScheduleTest {
    @AutoClose
    static Proof proof;

    @BeforeAll
    static void start() {
        proof = new Proof("""
                create table orders (id int primary key, currency text);
                insert into orders values (1, 'EUR'), (2, 'EUR');
                create table lazaret_canary (id uuid primary key, written_at timestamptz not null)""", lazaret -> lazaret.settings("lazaret: {reconcile: {every: 2s, canary-every: 1s}}"));
    }

    @Test
    void theScheduleReconcilesWithAWrittenCanary() {
        JsonNode done = await().until(
                        () -> proof.ops()
                                .get("/reconciliations?source=shop")
                                .path("items")
                                .valueStream()
                                .filter(run ->
                                        run.path("requested_by").asString().equals("lazaret")
                                                && run.hasNonNull("verdict"))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();

        assertThat(done.path("unexplained_count").asLong()).isZero();
        assertThat(proof.ops().get(Proof.path(done)).at("/canaries/0/timings").asString())
                .matches("INSERT \\d+ ms, UPDATE \\d+ ms, DELETE \\d+ ms");
        proof.lazaret.store().awaitValue("select count(*) > 0 from canary where reconciliation_id is null", "t");
    }

    @Test
    void aLockedTableIsWaitedForAndARestartBeginsAgain() throws SQLException {
        JsonNode run;
        try (Connection connection = proof.warehouse.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("begin; lock table shop_public.orders");
            run = proof.start("orders");
            proof.warehouse.awaitValue(
                    "select count(*) > 0 from pg_stat_activity where application_name = 'lazaret reconcile' and wait_event_type = 'Lock'",
                    "t");
            JsonNode unwanted = proof.start("lazaret_canary");
            assertThat(proof.ops()
                            .post(Proof.path(unwanted) + "/cancel", "{}")
                            .path("cause")
                            .asString())
                    .contains("ops cancelled it");
            proof.lazaret.stop();
        }
        proof.lazaret.start();

        assertThat(proof.differences(proof.awaitEnd(run))).noneMatch(row -> row.endsWith("UNEXPLAINED"));
    }
}
