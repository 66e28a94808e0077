package io.lazaret.system.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.core.event.Barrier;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Operation;
import io.lazaret.core.event.Origin;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.platform.kafka.TopicWriter;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.standalone.run.Service;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.gate.Trip;
import io.lazaret.store.gate.Trips;
import io.lazaret.store.judge.Judge;
import io.lazaret.store.judge.Judgement;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.store.position.ValidationProgress;
import io.lazaret.store.schema.SchemaRegistry;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Validation alone: each test plays capture for a source of its own, and reads the valid topic. */
class RoutingTest {
    private static final TableName ORDERS = new TableName("public", "orders");
    private static final List<String> COLUMNS = List.of("id", "currency");
    private static final String CURRENCIES = "fields: {currency: {format: currency}}";

    @AutoClose
    static TestLazaret lazaret;

    @BeforeAll
    static void start() {
        TestDatabase unused = TestPostgres.shared().existing("postgres");
        var builder =
                TestLazaret.builder().only(Service.VALIDATION, Service.API).settings("lazaret.topics.partitions: 2");
        for (String source : List.of("plain", "twice", "crash", "paused", "strict", "barriers")) {
            builder.source(source, unused);
        }
        lazaret = builder.contract("all", "table: '*.public.orders'\n" + CURRENCIES)
                .contract("strict", """
                        table: strict.public.orders
                        owner: billing
                        rules:
                          - {code: ODD, must: "currency != 'odd'", action: warn}
                          - {code: TEST_ROW, must: "currency != 'test'", action: drop, accepted_by: billing}
                          - {code: FORGED, must: "currency != 'forged'", action: fail}""")
                .start();
    }

    @Test
    void goodRecordsPassUnchangedAndABadOneLeavesAHold() {
        var shop = new Source("plain");
        Change good = shop.change(Operation.CREATE, 1, "1", "EUR");
        Change bad = shop.change(Operation.UPDATE, 2, "1", "EURO");
        var delete = new Change(
                "e3",
                "plain",
                ORDERS,
                1,
                Operation.DELETE,
                version(3),
                bad.key(),
                bad.after(),
                null,
                Change.Image.EXACT,
                bad.origin(),
                null);
        var huge = new Change(
                "e4",
                "plain",
                ORDERS,
                1,
                Operation.CREATE,
                version(4),
                bad.key(),
                null,
                null,
                Change.Image.TOO_LARGE,
                bad.origin(),
                null);
        var truncate = new Marker(Marker.Kind.TRUNCATED, "plain", ORDERS, 1, version(5), Instant.EPOCH, 0, null);

        shop.send(good, bad, delete, huge, truncate);

        shop.awaitCounts("HELD 2", "HELD INVALID_CURRENCY 1", "HELD ROW_TOO_LARGE 1", "PASSED 2");
        assertThat(TopicTap.values(shop.valid, 0))
                .containsExactlyElementsOf(Stream.<Message>of(good, bad.withheld(), delete, huge.withheld(), truncate)
                        .map(Wire::encode)
                        .toList());
    }

    @Test
    void aRedeliveredChangeIsADuplicateAndAReadIsNot() {
        var shop = new Source("twice");
        Change first = shop.change(Operation.CREATE, 5, "1", "EUR");
        Change second = shop.change(Operation.CREATE, 6, "2", "EUR");
        Change read = shop.change(Operation.READ, 1, "3", "EUR");
        shop.send(first, first);
        shop.awaitCounts("DUPLICATE 1", "PASSED 1");

        shop.send(first, second, read);

        shop.awaitCounts("DUPLICATE 2", "PASSED 3");
        assertThat(TopicTap.messages(shop.valid, 0)).containsExactly(first, second, read);
    }

    @Test
    void aRecordKeepsItsVerdictAcrossAFailedCommitAndANewContract() {
        var shop = new Source("crash");
        Change before = shop.change(Operation.CREATE, 1, "1", "USD");
        Change after = shop.change(Operation.CREATE, 2, "2", "USD");
        lazaret.store().sql("alter table validation_count add constraint outage check (source <> 'crash')");
        shop.send(before);
        await().until(() -> !TopicTap.values(shop.valid, 0).isEmpty());

        lazaret.contract(
                "crash", "table: crash.public.orders\nrules: [{code: NO_DOLLARS, must: \"currency != 'USD'\"}]");
        await().until(() -> lazaret.bean(Contracts.class)
                .current()
                .named("crash.public.orders")
                .isPresent());
        shop.send(after);
        lazaret.store().sql("alter table validation_count drop constraint outage");

        shop.awaitCounts("HELD 1", "HELD NO_DOLLARS 1", "PASSED 1");
        assertThat(TopicTap.messages(shop.valid, 0)).containsOnly(before, after.withheld());
        assertThat(lazaret.store().value("select count(*) from validation_claim where source = 'crash'"))
                .isEqualTo("0");
    }

    @Test
    void aPauseKeepsRecordsInTheRawTopic() {
        var shop = new Source("paused");
        var other = new Source("barriers");
        shop.send(shop.change(Operation.CREATE, 1, "1", "EUR"));
        shop.awaitCounts("PASSED 1");

        lazaret.bean(Obstacles.class).put("paused", "operator", Obstacle.Kind.PAUSE, "for a test");
        shop.send(shop.change(Operation.CREATE, 2, "2", "EUR"));
        other.send(other.change(Operation.CREATE, 1, "1", "EUR"));
        other.awaitCounts("PASSED 1");
        await().during(Duration.ofMillis(500))
                .until(() -> TopicTap.values(shop.valid, 0).size() == 1);

        lazaret.bean(Obstacles.class).remove("paused", "operator", Obstacle.Kind.PAUSE);
        shop.awaitCounts("PASSED 2");
    }

    @Test
    void warnDeliversDropCountsAndFailStopsTheSourceUntilItIsReleased() {
        var shop = new Source("strict");
        Change odd = shop.change(Operation.CREATE, 1, "1", "odd");
        Change test = shop.change(Operation.CREATE, 2, "2", "test");
        Change forged = shop.change(Operation.CREATE, 3, "3", "forged");
        Change later = shop.change(Operation.CREATE, 4, "4", "EUR");

        shop.send(odd, test, forged, later);

        shop.awaitCounts("DROPPED 1", "DROPPED TEST_ROW 1", "HELD 1", "HELD FORGED 1", "PASSED 1", "PASSED ODD 1");
        assertThat(TopicTap.messages(shop.valid, 0)).containsExactly(odd, test.withheld(), forged.withheld());
        assertThat(lazaret.bean(Alerts.class).open())
                .anyMatch(alert -> alert.message().contains("FORGED"));

        Trip trip = lazaret.bean(Trips.class).latest("strict", "fail").orElseThrow();
        lazaret.as("ops").post("/gates/trips/" + trip.id() + "/release", Map.of("reason", "looked into it"));
        await().untilAsserted(() -> assertThat(TopicTap.messages(shop.valid, 0))
                .containsExactly(odd, test.withheld(), forged.withheld(), later));
    }

    @Test
    void aBarrierHasPassedOnceItHasOnEveryPartition() {
        var shop = new Source("barriers");
        var first = new Barrier("barriers", version(10), Instant.parse("2027-01-01T00:00:10Z"));
        var second = new Barrier("barriers", version(20), Instant.parse("2027-01-01T00:00:20Z"));
        ValidationProgress progress = lazaret.bean(ValidationProgress.class);

        shop.sendTo(0, first, second, first);
        lazaret.store()
                .awaitValue("select count(barrier_version) from validation_progress where source = 'barriers'", "1");
        assertThat(progress.barrier("barriers")).isEmpty();

        shop.sendTo(1, first);
        await().untilAsserted(() -> assertThat(progress.barrier("barriers")).contains(first));
        shop.sendTo(1, second);
        await().untilAsserted(() -> assertThat(progress.barrier("barriers")).contains(second));
        assertThat(TopicTap.messages(shop.valid, 1)).containsExactly(first, second);
    }

    @Test
    void aRerunTakesOnlyWhatTheSourceCouldHaveHeld() {
        Change held = new Source("plain").change(Operation.CREATE, 1, "1", "EURO");
        Judge judge = lazaret.bean(Judge.class);
        ObjectNode row = judge.document(held).orElseThrow();
        Function<JsonNode, Object> rerun = patched -> {
            Judgement judgement = judge.rerun(held, patched, 1, null, List.of());
            return judgement instanceof Judgement.Passed passed
                    ? passed.message()
                    : ((Judgement.Failed) judgement).verdict().codes();
        };

        assertThat(rerun.apply(null)).isEqualTo(List.of("INVALID_CURRENCY"));
        assertThat(rerun.apply(row.deepCopy().put("id", 2))).isEqualTo(List.of("KEY_CHANGED"));
        assertThat(rerun.apply(row.deepCopy().put("curency", "EUR"))).isEqualTo(List.of("UNKNOWN_COLUMN"));
        assertThat(rerun.apply(row.deepCopy().putNull("currency"))).isEqualTo(List.of("DOES_NOT_FIT_COLUMN"));
        assertThat(rerun.apply(row.deepCopy().put("currency", "EUR")))
                .isEqualTo(held.repaired(new Row(COLUMNS, new String[] {"1", "EUR"}), 1, null));
    }

    private static Version version(long position) {
        return new Version(1, position, 0, 0);
    }

    private static final class Source {
        private final Topics topics = lazaret.bean(Topics.class);
        private final String name;
        private final Topic valid;

        Source(String name) {
            this.name = name;
            valid = topics.valid(name);
            List<Column> columns =
                    List.of(new Column("id", "bigint", "bigint", false), new Column("currency", "text", "text", false));
            lazaret.bean(SchemaRegistry.class).register(name, ORDERS, columns, List.of("id"));
        }

        Change change(Operation operation, long position, String id, String currency) {
            var row = new Row(COLUMNS, new String[] {id, currency});
            return new Change(
                    "e" + position,
                    name,
                    ORDERS,
                    1,
                    operation,
                    version(position),
                    row.select(List.of("id")),
                    null,
                    row,
                    Change.Image.EXACT,
                    new Origin(position, 1, Instant.EPOCH, Instant.EPOCH),
                    null);
        }

        void send(Message... messages) {
            sendTo(0, messages);
        }

        void sendTo(int partition, Message... messages) {
            try (TopicWriter raw = topics.writer(topics.raw(name))) {
                for (Message message : messages) {
                    raw.send(
                            partition,
                            message instanceof Change ? Wire.recordKey(message) : null,
                            Wire.encode(message));
                }
                raw.awaitAcknowledged();
            }
        }

        void awaitCounts(String... expected) {
            String counts =
                    "select concat_ws(' ', outcome, nullif(reason, ''), sum(records)) from validation_count where source = '%s' group by outcome, reason"
                            .formatted(name);
            await().untilAsserted(() -> assertThat(lazaret.store().rows(counts)).containsExactlyInAnyOrder(expected));
        }
    }
}
