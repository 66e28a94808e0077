package io.lazaret.system.monitor;

import static io.lazaret.system.kit.Patterns.captures;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.lazaret.standalone.run.Service;
import io.lazaret.store.alert.Alerts;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.PageClient;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** One installation, whose sink is a process of its own, as an operator watches it through a bad day. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MonitoringTest {
    private static final String SECRET = "s3cret-currency";

    /** The names of the metrics that any scrape has shown. */
    private static final Set<String> SEEN = ConcurrentHashMap.newKeySet();

    @AutoClose
    static TestLazaret sink;

    @AutoClose
    static TestLazaret lazaret;

    static WebhookReceiver webhook;
    static TestDatabase shop;
    static TestDatabase warehouse;

    @BeforeAll
    static void aShopAndAStreamWithSomeBadRecords() throws IOException {
        webhook = new WebhookReceiver();
        shop = TestPostgres.shared().database("shop");
        warehouse = TestPostgres.shared().database("warehouse");
        shop.sql("""
                create table orders (id int primary key, currency text, total numeric);
                create table notes (id int primary key);
                insert into notes values (1)""");
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .contract("orders", """
                        table: shop.public.orders
                        owner: billing
                        fields: {currency: {format: currency}}
                        rules:
                          - {code: TEST_ORDER, must: total != 0, action: drop, accepted_by: billing}
                          - {code: LARGE_ORDER, must: total < 1000, action: warn}
                        """)
                .contract("sales", """
                        stream: sales
                        id_field: id
                        version_field: revision
                        fields: {id: {type: string, required: true}, revision: {type: integer}}
                        """)
                .settings("""
                        lazaret:
                          gates: {defaults: false}
                          alerts: {webhook: "%s", webhook-token: hook-token, check-every: 1s, blocked-after: 1s}
                        """.formatted(webhook.url()))
                .only(Service.CAPTURE, Service.VALIDATION, Service.REPLAY, Service.API, Service.UI)
                .start();
    }

    @AfterAll
    static void closeTheWebhook() {
        webhook.close();
    }

    @Test
    @Order(1)
    void aServiceThatNoProcessRunsIsNamedUntilOneDoes() {
        await().until(() -> !webhook.taken("SERVICE_ABSENT:sink").isEmpty());
        assertThat(health().at("/components/pipeline/details/blockers/0/component")
                        .asString())
                .isEqualTo("sink");
        assertThat(lazaret.anonymous().getRoot("/actuator/health").text())
                .contains("DEGRADED")
                .doesNotContain("sink");
        assertThat(lazaret.anonymous()
                        .getRoot("/actuator/health/readiness")
                        .ok()
                        .path("status")
                        .asString())
                .isEqualTo("UP");
        CliResult status = lazaret.cli("status");
        assertThat(status.exitCode()).isEqualTo(1);
        assertThat(status.out())
                .contains("Fresh: no.", "BLOCKED every source at sink", "CRITICAL: services SERVICE_ABSENT:sink");

        sink = lazaret.replica(Service.SINK);
        lazaret.awaitLive("shop");
        await().untilAsserted(() -> assertThat(events("SERVICE_ABSENT:sink")).containsExactly("RAISED", "CLEARED"));
        await().untilAsserted(
                        () -> assertThat(health().path("status").asString()).isEqualTo("UP"));
    }

    @Test
    @Order(2)
    void theMetricsCountEveryOutcomeAndHoldNoPayload() {
        shop.sql("""
                insert into orders select g, case when g <= 3 then '%s' else 'EUR' end, case g when 4 then 0 when 5 then 0 when 6 then 5000 else 1 end
                from generate_series(1, 100) g""".formatted(SECRET));
        lazaret.as("ops")
                .upload("/streams/sales/batches", "application/x-ndjson", """
                {"id": "a", "revision": 1}
                {"id": "a", "revision": 2}
                {"revision": 1, "id": "a"}
                """.getBytes(UTF_8))
                .ok();

        awaitMetric(
                lazaret,
                "lazaret_records_total",
                95,
                "outcome=passed",
                "table=public.orders",
                "schema_version=1",
                "sync=false");
        awaitMetric(lazaret, "lazaret_records_total", 1, "source=shop", "table=other", "sync=true");
        awaitMetric(lazaret, "lazaret_reasons_total", 3, "reason=INVALID_CURRENCY", "outcome=held");
        awaitMetric(lazaret, "lazaret_reasons_total", 2, "reason=TEST_ORDER", "outcome=dropped");
        awaitMetric(lazaret, "lazaret_quarantine_records", 3, "source=shop", "status=quarantined");
        awaitMetric(lazaret, "lazaret_tables", 2, "status=live");
        awaitMetric(sink, "lazaret_target_records_total", 96, "source=shop", "outcome=applied");
        awaitMetric(sink, "lazaret_target_records_total", 1, "source=sales", "outcome=duplicate");
        awaitMetric(sink, "lazaret_target_corrections_total", 1, "source=sales");
        awaitMetric(lazaret, "lazaret_target_in_flight_records", 0, "source=sales");
        for (String leg : List.of("capture", "stream", "staging", "curated")) {
            assertThat(metric(sink, "lazaret_latency_seconds_count", "source=shop", "leg=" + leg)
                            .orElseThrow())
                    .as(leg)
                    .isPositive();
        }
        assertThat(metric(lazaret, "lazaret_quarantine_age_seconds", "percentile=50")
                        .orElseThrow())
                .isBetween(0.0, 600.0);
        assertThat(scrape(lazaret))
                .contains("lazaret_wal_retained_bytes", "lazaret_target_lag_seconds")
                .doesNotContain(SECRET);
        assertThat(scrape(sink)).as("only one process shows the gauges").doesNotContain("lazaret_monitor_up");
    }

    @Test
    @Order(3)
    void theQualityReportAndTheTrendShowDrops() {
        JsonNode report = lazaret.as("support").get("/quality/shop");
        assertThat(report.at("/total/intake").asLong()).isEqualTo(101);
        assertThat(report.at("/total/valid_rate").asDouble()).isCloseTo(96 / 101.0, within(1e-9));
        assertThat(report.at("/quarantine/0/records").asLong()).isEqualTo(3);
        assertThat(lazaret.cli("quality", "shop").out())
                .contains(
                        "101 in, 95.05% valid, 3 held, 2 dropped",
                        "3% INVALID_CURRENCY in public.orders (schema version 1, rule version 1): 3 held, 0 dropped, 0 warned",
                        "2% TEST_ORDER",
                        "0 held, 2 dropped, 0 warned",
                        "1% LARGE_ORDER",
                        "0 held, 0 dropped, 1 warned");

        for (String period : List.of("HOUR", "DAY", "WEEK")) {
            JsonNode trend = lazaret.as("support").get("/trends?source=shop&period=" + period);
            assertThat(trend.path("points")
                            .valueStream()
                            .mapToLong(point -> point.at("/volume/intake").asLong())
                            .sum())
                    .isEqualTo(101);
            assertThat(trend.path("points").valueStream())
                    .anyMatch(point -> point.path("lag_seconds").isNumber());
            assertThat(trend.path("reasons").findValuesAsString("code"))
                    .containsExactly("INVALID_CURRENCY", "TEST_ORDER");
        }
        assertThat(lazaret.as("support").send("GET", "/quality/nowhere", null).status())
                .isEqualTo(404);
        assertThat(lazaret.as("support")
                        .send("GET", "/quality/shop?from=yesterday", null)
                        .status())
                .isEqualTo(400);
        assertThat(lazaret.as("support")
                        .send("GET", "/trends?period=AEON", null)
                        .status())
                .isEqualTo(400);
    }

    @Test
    @Order(4)
    void theWarehouseIsCalledRightOnlyAfterAReconciliation() {
        assertThat(lazaret.cli("status").out()).contains("Right: unknown. Not reconciled in full yet: shop.");

        lazaret.as("ops").post("/reconciliations", Map.of("source", "shop"));
        awaitMetric(lazaret, "lazaret_reconciliation_unexplained_rows", 0, "source=shop");
        CliResult status = lazaret.cli("status");
        assertThat(status.out())
                .contains("Fresh: yes.", "Right: yes.", "Quarantine: 3 open", "Tables: 2 LIVE", "No alert is open.");
        assertThat(status.exitCode()).as(status.out()).isZero();
        assertThat(scrape(lazaret)).contains("lazaret_canary_seconds");

        var pages = new PageClient(lazaret.url());
        pages.signIn("support", TestLazaret.password("support"));
        assertThat(pages.get("/overview").body())
                .contains("Every row was equal, or its difference had a name", "3 held, 2 dropped", "</html>");
        assertThat(pages.get("/quality?source=shop").body()).contains("TEST_ORDER", "95.05%", "</html>");
    }

    @Test
    @Order(5)
    void noticesOutlastAFailingWebhookAndArriveInOrder() {
        webhook.status = 503;
        Alerts alerts = lazaret.bean(Alerts.class);
        alerts.raise("shop", "TABLES_REFUSED:x", "public.<!channel> was dropped.");
        alerts.raise("shop", "TABLES_REFUSED:x", "public.<!channel> was dropped or renamed.");
        String id = Long.toString(alerts.open().get(0).id());
        await().untilAsserted(() -> assertThat(lazaret.cli("status").out())
                .contains("The webhook answered with status 503. Notices waiting: 1")
                .doesNotContain("secret-path"));
        assertThat(lazaret.cli("alert", "acknowledge", id).out()).contains("acknowledged by ops");
        assertThat(lazaret.cli("alert", "acknowledge", id).exitCode()).isZero();

        webhook.status = 200;
        await().untilAsserted(() -> assertThat(lazaret.cli("status").exitCode())
                .as("an acknowledged alert needs nobody else")
                .isZero());
        assertThat(lazaret.cli("alert", "clear", id).exitCode()).isZero();
        await().untilAsserted(() ->
                assertThat(events("TABLES_REFUSED:x")).containsExactly("RAISED", "ACKNOWLEDGED", "CLEARED"));
        JsonNode raised = webhook.taken("TABLES_REFUSED:x").get(0);
        assertThat(raised.path("text").asString()).endsWith("WARNING. public.&lt;!channel&gt; was dropped or renamed.");
        assertThat(webhook.calls).allMatch(call -> call.authorization().equals("Bearer hook-token"));
        assertThat(webhook.calls)
                .filteredOn(call -> call.answered() == 503)
                .isNotEmpty()
                .allMatch(call -> call.body().path("id").equals(raised.path("id")));
        assertThat(lazaret.as("support")
                        .get("/alerts?cleared=true")
                        .at("/items/0/acknowledged_by")
                        .asString())
                .isEqualTo("ops");
        assertThat(lazaret.cli("alert", "acknowledge", id).err()).contains("There is no open alert");

        assertThat(lazaret.cli("alert", "test").exitCode()).isZero();
        await().untilAsserted(() -> assertThat(events("WEBHOOK_TEST")).containsExactly("RAISED", "CLEARED"));
    }

    @Test
    @Order(6)
    void aTargetThatIsAwayIsNamedAndRaisesAnAlertUntilItIsBack() {
        TestDatabase server = TestPostgres.shared().existing("postgres");
        server.sql("alter database %s allow_connections false".formatted(warehouse.name()));
        server.sql("select pg_terminate_backend(pid) from pg_stat_activity where datname = '%s'"
                .formatted(warehouse.name()));
        await().until(() -> !webhook.taken("BLOCKED:sink.warehouse").isEmpty());
        assertThat(health().at("/components/pipeline/details/blockers").findValuesAsString("component"))
                .containsOnly("sink.warehouse");
        await().until(() -> metric(
                        lazaret, "lazaret_blocked_seconds", "source=shop", "component=sink.warehouse", "kind=outage")
                .isPresent());
        await().until(() -> metric(lazaret, "lazaret_alerts", "kind=BLOCKED", "severity=critical")
                .isPresent());
        assertThat(metric(sink, "lazaret_reader_failures_total", "component=sink.warehouse")
                        .orElseThrow())
                .isPositive();

        server.sql("alter database %s allow_connections true".formatted(warehouse.name()));
        await().untilAsserted(() -> assertThat(scrape(lazaret))
                .contains("lazaret_monitor_up")
                .doesNotContain("lazaret_blocked_seconds", "lazaret_alerts"));
    }

    @Test
    @Order(7)
    void aTargetThatSilentlyFallsBehindIsNamedAndAnOldRecordRaisesAnAlert() throws SQLException {
        try (Connection stuck = warehouse.connect();
                Statement statement = stuck.createStatement()) {
            stuck.setAutoCommit(false);
            statement.execute("lock table lazaret.offsets");
            lazaret.store().sql("update held_record set first_seen_at = now() - interval '4 days'");
            await().untilAsserted(() -> {
                lazaret.store().sql("update target_progress set complete_through = now() - interval '10 minutes'");
                assertThat(lazaret.cli("status").out())
                        .contains(
                                "BLOCKED shop at sink.warehouse",
                                "the first stage that is more than 5 min behind",
                                "warehouse: 10 min behind, not gaining",
                                "TARGET_STALE:warehouse",
                                "QUARANTINE_OLD");
            });
        }
        await().untilAsserted(() -> assertThat(events("TARGET_STALE:warehouse")).endsWith("CLEARED"));
    }

    @Test
    @Order(8)
    void theRulesAndTheDashboardAskOnlyForMetricsThatExist() throws IOException {
        JsonNode repair = lazaret.as("approver")
                .post(
                        "/repairs",
                        Map.of(
                                "filter",
                                Map.of("source", "shop"),
                                "fields",
                                Map.of("currency", "EUR"),
                                "reason",
                                "typo"));
        lazaret.as("second")
                .post("/repairs/" + repair.path("id") + "/approval", Map.of("digest", repair.path("digest")));
        awaitMetric(lazaret, "lazaret_replay_records", 3, "ending=replayed");
        lazaret.as("ops").post("/sources/shop/pause", Map.of("reason", "To look at a sync"));
        lazaret.as("ops").post("/sources/shop/syncs", Map.of("all", true));

        String asking = Files.readString(RunbookTest.RULES) + Files.readString(RunbookTest.DASHBOARD);
        List<String> names = captures("(?<!:)\\b((?:lazaret|jvm|process)_\\w+)", asking);
        await().pollInterval(Duration.ofMillis(300)).untilAsserted(() -> {
            scrape(lazaret);
            assertThat(SEEN).containsAll(names);
        });
    }

    private static List<String> events(String code) {
        return webhook.taken(code).stream()
                .map(notice -> notice.path("event").asString())
                .toList();
    }

    private static JsonNode health() {
        return lazaret.as("support").getRoot("/actuator/health").ok();
    }

    private static String scrape(TestLazaret process) {
        String metrics = process.as("support").getRoot("/actuator/prometheus").text();
        SEEN.addAll(captures("(?m)^(\\w+)", metrics));
        return metrics;
    }

    /** The sum of the series that have these labels, each written as name=value. */
    private static Optional<Double> metric(TestLazaret process, String name, String... labels) {
        return scrape(process)
                .lines()
                .filter(line -> line.startsWith(name + "{"))
                .filter(line -> Stream.of(labels).allMatch(label -> line.contains(label.replace("=", "=\"") + "\"")))
                .map(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .reduce(Double::sum);
    }

    private static void awaitMetric(TestLazaret process, String name, double value, String... labels) {
        await().pollInterval(Duration.ofMillis(200))
                .untilAsserted(() -> assertThat(metric(process, name, labels))
                        .as("%s %s", name, List.of(labels))
                        .contains(value));
    }
}
