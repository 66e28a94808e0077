package io.lazaret.system.archive;

import static io.lazaret.system.archive.ArchivedShop.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.core.event.Change;
import io.lazaret.core.version.Version;
import io.lazaret.core.wire.Wire;
import io.lazaret.replay.retention.Retention;
import io.lazaret.standalone.run.Service;
import io.lazaret.store.archive.Extents;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.lease.Leases;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.PageClient;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The archive on a folder, and replays from it. Each story has a table of its own. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ArchiveTest {
    private static final String JUDGED = "select sum(records) from validation_count";

    @AutoClose
    static ArchivedShop world;

    static TestDatabase shop;
    static TestDatabase warehouse;
    static TestLazaret lazaret;

    @BeforeAll
    static void start() {
        world = new ArchivedShop(
                "lazaret.archive.segment-age: 1h", Service.all(), "orders", "notes", "stock", "parcels", "visits");
        shop = world.shop;
        warehouse = world.warehouse;
        lazaret = world.lazaret;
        lazaret.awaitLive("shop");
    }

    @Test
    void anExportNeedsItsOwnPermissionIsExactAndIsAudited(@TempDir Path folder) throws IOException {
        shop.sql("insert into notes values (1, null, E'kept-from-view\\n\"é\"'), (2, null, repeat('x', 1000000))");
        shop.sql("delete from notes where id = 1");
        warehouse.awaitValue("select string_agg(id::text, ' ') from shop_public.notes", "2");
        Path output = folder.resolve("notes.jsonl");

        CliResult result = CliResult.of(
                "archive",
                "export",
                "shop",
                "--table",
                "public.notes",
                "--key-from",
                "1",
                "--key-to",
                "2",
                "--reason",
                "case 17",
                "--output",
                output.toString(),
                "--url",
                lazaret.url(),
                "--token",
                TestLazaret.token("auditor"));

        assertThat(result.err()).contains("Exported 3 records");
        assertThat(Files.readAllLines(output).stream()
                        .map(line -> ((Change) Wire.decode(line.getBytes(UTF_8))).after())
                        .map(row -> row == null ? "deleted" : row.value("note")))
                .containsExactlyInAnyOrder("kept-from-view\n\"é\"", "x".repeat(1_000_000), "deleted");
        assertThat(lazaret.store().rows("select actor, detail from audit_entry where action = 'ARCHIVE_EXPORTED'"))
                .contains("auditor|public.notes, a range of id: case 17");
        for (String user : List.of("support", "approver", "ops", "admin")) {
            assertThat(lazaret.as(user)
                            .send("POST", "/archive/exports", json("'source': 'shop', 'reason': 'r'"))
                            .status())
                    .as(user)
                    .isEqualTo(403);
        }
        for (String segment : world.segmentsOf("notes")) {
            assertThat(new String(Files.readAllBytes(fileOf(segment)), UTF_8))
                    .hasSizeLessThan(10_000)
                    .doesNotContain("kept-from-view", "public.notes");
        }
    }

    @Test
    void everyRawUriResolves(@TempDir Path folder) {
        JsonNode row = world.held(() -> shop.sql("insert into orders values (90, 'DOLLAR')"));
        var batch = new AtomicReference<JsonNode>();
        JsonNode event = world.held(() -> batch.set(world.send("'id': 'u1', 'amount': 5", "'id': 'u2', 'amount': -5")));
        Path file = folder.resolve("sent");

        assertThat(world.export("'raw_uri': " + row.path("raw_uri"))
                        .get(0)
                        .at("/after/currency")
                        .asString())
                .isEqualTo("DOLLAR");
        assertThat(world.export("'raw_uri': " + event.path("raw_uri"))
                        .get(0)
                        .path("payload")
                        .asString())
                .isEqualTo(json("'id': 'u2', 'amount': -5"));
        assertThat(world.export("'raw_uri': " + batch.get().path("raw_uri")))
                .map(line -> line.path("kind").asString())
                .containsExactly("raw_event", "raw_event", "end");
        CliResult.of(
                "archive",
                "file",
                batch.get().path("raw_uri").asString(),
                "--reason",
                "r",
                "--output",
                file.toString(),
                "--url",
                lazaret.url(),
                "--token",
                TestLazaret.token("auditor"));
        assertThat(file).hasContent(json("'id': 'u1', 'amount': 5") + "\n" + json("'id': 'u2', 'amount': -5"));
    }

    @Test
    void anOldBackfillRestoresWhatIsLackingAndOverwritesNothingNewer() {
        shop.sql("insert into stock select g, 'EUR', 'old' from generate_series(1, 12) g");
        String noon = shop.value("select to_json(clock_timestamp()) #>> '{}'");
        shop.sql("update stock set note = 'new' where id = 9; delete from stock where id = 10");
        lazaret.awaitEqual("shop", warehouse, "public.orders");
        warehouse.sql("delete from shop_public.stock where id in (2, 11)");
        world.export("'source': 'shop', 'table': 'public.stock'");
        String judged = lazaret.store().value(JUDGED);
        String counted = "select sum(applied + superseded + duplicate) from lazaret.counts where batch = ''";
        String countedBefore = warehouse.value(counted);

        JsonNode job = world.replay(
                "'source': 'shop', 'table': 'public.stock', 'key_from': '9', 'key_to': '11', 'time_to': '%s'"
                        .formatted(noon));

        assertThat(warehouse.rows("select id, note from shop_public.stock where id in (2, 9, 10, 11) order by id"))
                .containsExactly("9|new", "11|old");
        assertThat(job.at("/counts/sent").asInt()).isEqualTo(3);
        assertThat(job.at("/targets/warehouse/applied").asInt()).isEqualTo(1);
        assertThat(lazaret.store().value(JUDGED)).isEqualTo(judged);
        assertThat(warehouse.value(counted)).isEqualTo(countedBefore);

        world.replay("'source': 'shop', 'table': 'public.stock'");
        lazaret.awaitEqual("shop", warehouse, "public.orders");
    }

    @Test
    void aReplayPassesTheRulesInForceAndKeepsWhatPeopleDecided() {
        world.settle(
                world.held(() -> shop.sql("insert into orders values (1, 'EURO')")),
                "'fields': {'currency': 'EUR'}",
                "REPLAYED");
        world.settle(
                world.held(() -> shop.sql("insert into orders values (2, 'TEST')")), "'action': 'DROP'", "DROPPED");
        shop.sql("insert into orders values (3, 'USD', 'too long'), (4, 'GBP', 'ok')");
        warehouse.awaitValue("select count(*) from shop_public.orders where id < 10", "3");
        warehouse.sql("delete from shop_public.orders where id < 10");
        int edition = lazaret.bean(Contracts.class).current().edition();
        lazaret.contract(
                "orders",
                "table: shop.public.orders\nrules:\n  - {code: LONG_NOTE, must: \"note == null || size(note) < 3\"}\n");
        await().until(() -> lazaret.bean(Contracts.class).current().edition() > edition);

        for (int round = 0; round < 2; round++) {
            JsonNode job = world.replay("'source': 'shop', 'table': 'public.orders', 'key_from': '1', 'key_to': '9'");

            assertThat(job.path("counts")).hasToString(json("'sent':1,'repaired':1,'held':2,'dropped':0"));
            assertThat(warehouse.rows("select id, currency from shop_public.orders where id < 10 order by id"))
                    .containsExactly("1|EUR", "4|GBP");
            assertThat(world.ops()
                            .get("/quarantine?reason_code=LONG_NOTE")
                            .path("total")
                            .asInt())
                    .isEqualTo(1);
        }
        lazaret.contract("orders", ArchivedShop.RULES.formatted("orders"));
        await().until(() -> lazaret.bean(Contracts.class).current().edition() > edition + 1);
    }

    @Test
    @Tag("slow")
    void aStreamsEventsAreNotCountedTwice() {
        var batch = new AtomicReference<JsonNode>();
        JsonNode held = world.held(() -> batch.set(
                world.send("'id': 's1', 'amount': 10", "'id': 's2', 'amount': -20", "'id': 's3', 'amount': 30")));
        world.settle(held, "'fields': {'amount': 20}", "REPLAYED");
        String report = "/streams/sales/batches/" + batch.get().path("id").asString();
        JsonNode before = await().until(
                        () -> world.ops().get(report),
                        now -> now.findValues("applied").stream().anyMatch(applied -> applied.asInt() == 2));

        JsonNode job = world.replay("'source': 'sales'");

        assertThat(job.at("/counts/repaired").asInt()).isEqualTo(1);
        assertThat(warehouse.value("select sum(amount) from events.sales where id like 's%'"))
                .isEqualTo("60");
        assertThat(world.ops().get(report)).isEqualTo(before);
    }

    @Test
    @Tag("slow")
    void anUnreadableSegmentIsFoundStopsItsJobAndIsNotSkipped() throws IOException {
        var times = new ArrayList<String>();
        for (int id = 1; id <= 3; id++) {
            times.add(shop.value("select to_json(clock_timestamp()) #>> '{}'"));
            shop.sql("insert into parcels values (%d)".formatted(id));
            warehouse.awaitValue("select max(id) from shop_public.parcels", Integer.toString(id));
            await().until(() -> world.export("'source': 'shop', 'table': 'public.parcels', 'time_from': '%s'"
                                    .formatted(times.get(times.size() - 1)))
                            .size()
                    == 2);
        }
        List<String> segments = world.segmentsOf("parcels");
        String second = segments.get(segments.size() - 2);
        byte[] whole = Files.readAllBytes(fileOf(second));
        warehouse.sql("delete from shop_public.parcels");
        assertThat(lazaret.cli("archive", "verify").exitCode()).isZero();

        Files.delete(fileOf(second));
        assertThat(lazaret.cli("archive", "verify", "shop").out()).contains(second + " is missing");
        Files.write(fileOf(second), Arrays.copyOf(whole, whole.length - 1));
        CliResult verified = lazaret.cli("archive", "verify");
        assertThat(verified.out()).contains(second + " has changed");
        assertThat(verified.exitCode()).isEqualTo(1);
        List<JsonNode> lines = world.export("'source': 'shop', 'table': 'public.parcels'");
        assertThat(lines.get(lines.size() - 1).path("failure").asString()).contains(second);

        long id = world.startReplay("'source': 'shop', 'table': 'public.parcels'");
        JsonNode stopped = world.awaitEnd(id);
        assertThat(stopped.path("status").asString()).isEqualTo("STOPPED");
        assertThat(stopped.path("cause").asString()).contains(second);
        assertThat(stopped.path("total").asInt()).isEqualTo(1);
        assertThat(world.replay("'source': 'shop', 'table': 'public.parcels', 'time_from': '%s'"
                                .formatted(times.get(2)))
                        .path("segments")
                        .asInt())
                .as("segments read by a replay whose scope leaves the damaged one out")
                .isEqualTo(1);

        Files.write(fileOf(second), whole);
        assertThat(lazaret.cli("replay", "resume", Long.toString(id), "--wait").out())
                .contains("is DONE", "3 sent");
        warehouse.awaitValue("select count(*) from shop_public.parcels", "3");
    }

    @Test
    @Tag("slow")
    void aCancelledReplayGoesOnInTheMiddleOfItsSegment() {
        shop.sql("insert into visits select generate_series(1, 30)");
        warehouse.awaitValue("select count(*) from shop_public.visits", "30");
        lazaret.store().awaitValue("select sum(records) from validation_count where table_id = 'public.visits'", "30");
        warehouse.sql("delete from shop_public.visits");
        long id = world.startReplay("'source': 'shop', 'table': 'public.visits', 'rate': 10");
        await().until(() -> world.ops().get("/replays/" + id).path("total").asInt() > 0);

        world.ops().post("/replays/" + id + "/cancellation", Map.of());
        await().until(() -> !lazaret.bean(Leases.class).isHeld("archive-replay:" + id));
        assertThat(world.ops().get("/replays/" + id).path("total").asInt()).isLessThan(30);
        world.ops().post("/replays/" + id + "/resumption", Map.of());

        assertThat(world.awaitEnd(id).path("total").asInt()).isEqualTo(30);
        warehouse.awaitValue("select count(*) from shop_public.visits", "30");
        assertThat(world.ops().get("/replays").path("items").findValuesAsString("kind"))
                .contains("archive");
    }

    @Test
    void thePageStartsAReplayAndShowsIt() {
        var pages = new PageClient(lazaret.url());
        pages.signIn("ops", TestLazaret.password("ops"));
        assertThat(pages.get("/archive").body()).contains("Start the replay");

        String page = pages.post(
                        "/replays/archive", "source=shop&table=public.notes&keyFrom=&keyTo=&timeFrom=&timeTo=&rate=")
                .headers()
                .firstValue("Location")
                .orElseThrow()
                .replace(lazaret.url(), "");

        await().untilAsserted(() ->
                assertThat(pages.get(page).body()).contains("Replay of shop from the archive", "public.notes", "Done"));
        assertThat(pages.get("/replays").body()).contains("Archive of shop");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'rate': 1                                                                       | BAD_SCOPE
            'source': 'mall'                                                                | UNKNOWN_SOURCE
            'source': 'shop', 'table': 'orders'                                             | UNKNOWN_TABLE
            'source': 'shop', 'key_from': '1', 'key_to': '2'                                | BAD_SCOPE
            'source': 'shop', 'table': 'public.stock', 'key_from': 'a', 'key_to': 'b'       | BAD_KEY_RANGE
            'source': 'shop', 'time_from': 'yesterday'                                      | BAD_SCOPE
            'source': 'shop', 'time_from': '2026-02-01T00:00:00Z', 'time_to': '2026-01-01T00:00:00Z' | BAD_SCOPE
            'source': 'shop', 'repair_id': 1                                                | BAD_SCOPE
            'source': 'shop', 'rate': 0                                                     | BAD_RATE
            'source': 'shop', 'close_gap': true                                             | NO_GAP
            """)
    void aBadRequestStartsNothing(String fields, String code) {
        assertThat(world.ops()
                        .send("POST", "/replays", json("'kind': 'archive', " + fields))
                        .json()
                        .path("code")
                        .asString())
                .isEqualTo(code);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void retentionDeletesSegmentsAndStraysAndAHeldRecordStillResolves() throws IOException {
        JsonNode held = world.held(() -> shop.sql("insert into orders values (91, 'POUND')"));
        world.export("'source': 'shop'");
        Files.writeString(fileOf("shop/left-by-a-crash.v1"), "half");
        lazaret.store().sql("insert into archive_stray values ('shop/left-by-a-crash.v1', now())");
        var retention = lazaret.bean(Retention.class);

        retention.enforce(Instant.now().plus(Duration.ofDays(89)));
        assertThat(fileOf("shop/left-by-a-crash.v1")).doesNotExist();
        assertThat(world.segmentsOf("orders")).isNotEmpty();
        assertThat(lazaret.bean(Extents.class).isWholeFrom("shop", Version.ORIGIN))
                .isTrue();
        retention.enforce(Instant.now().plus(Duration.ofDays(91)));

        try (Stream<Path> files = Files.walk(fileOf(""))) {
            assertThat(files.filter(Files::isRegularFile)).isEmpty();
        }
        assertThat(lazaret.bean(Extents.class).isWholeFrom("shop", Version.ORIGIN))
                .isFalse();
        assertThat(world.export("'raw_uri': " + held.path("raw_uri"))
                        .get(0)
                        .at("/after/currency")
                        .asString())
                .isEqualTo("POUND");
    }

    private static Path fileOf(String segment) {
        return lazaret.dataDir().resolve("archive").resolve(segment);
    }
}
