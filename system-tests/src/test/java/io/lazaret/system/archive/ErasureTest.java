package io.lazaret.system.archive;

import static io.lazaret.system.archive.ArchivedShop.json;
import static io.lazaret.system.archive.Customers.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.replay.retention.Retention;
import io.lazaret.standalone.run.Service;
import io.lazaret.store.contract.Contracts;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.PageClient;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Erasure, legal holds and retention. In the shop, an order's note is its buyer. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ErasureTest {
    private static final String ANN = "ann@example.org";

    @AutoClose
    static ArchivedShop world;

    static Customers customers;
    static TestDatabase shop;
    static TestDatabase warehouse;
    static TestLazaret lazaret;

    @BeforeAll
    static void start() {
        world = new ArchivedShop("""
                lazaret.archive.segment-age: 1s
                lazaret.users.officer: {roles: [admin], tokens: [%s]}
                lazaret.sources.shop.options: [{table: public.orders, deletes: history}]
                """.formatted(TestLazaret.token("officer")), Service.all(), "orders", "stock");
        customers = new Customers(world);
        shop = world.shop;
        warehouse = world.warehouse;
        lazaret = world.lazaret;
        shop.sql("alter table orders replica identity full; create table people (email text primary key, name text)");
        lazaret.contract("orders", ArchivedShop.RULES.formatted("orders") + "subject_field: note\n");
        lazaret.contract("people", "table: shop.public.people\nsubject_field: email\n");
        lazaret.contract(
                "sales",
                "stream: sales\nid_field: id\nversion_field: v\nsubject_field: buyer\nfields: {amount: {type: integer, min: 1}}\n");
        await().until(() -> lazaret.bean(Contracts.class).current().chains().stream()
                        .filter(chain -> chain.contract().subjectField() != null)
                        .count()
                == 3);
        warehouse.awaitValue("select count(*) from shop_public.people", "0");
        lazaret.awaitLive("shop");
    }

    @Test
    @Order(1)
    void aSubjectOfASourceIsErasedEverywhereAndNothingBringsItBack() {
        shop.sql("insert into stock values (1); insert into people values ('bob@example.org', 'Bob')");
        warehouse.awaitValue("select count(*) from shop_public.people", "1");
        world.export("'source': 'shop'");
        List<String> untouched = world.segmentsOf("people");
        shop.sql(
                "insert into people values ('%1$s', 'Ann'); insert into orders values (1, 'EUR', '%1$s'), (2, 'EUR', '%1$s'), (3, 'EUR', 'bob@example.org'), (4, 'EUR', 'cy')"
                        .formatted(ANN));
        shop.sql(
                "update orders set note = null where id = 2; update orders set note = '%1$s' where id = 4; delete from people where name = 'Ann'"
                        .formatted(ANN));
        JsonNode open = world.held(() -> shop.sql("insert into orders values (5, 'EURO', '%s')".formatted(ANN)));
        world.settle(
                world.held(() -> shop.sql("insert into orders values (6, 'EURO', 'ann@exmaple.org')")),
                "'fields': {'currency': 'EUR', 'note': '%s'}".formatted(ANN),
                "REPLAYED");

        JsonNode preview = customers.preview("'source': 'shop', 'subject': '%s'".formatted(ANN));
        assertThat(List.of("archived_records", "held_records", "revisions"))
                .map(place -> preview.path("found").path(place).asInt())
                .containsExactly(8, 2, 1);
        assertThat(customers.placesOf(ANN))
                .containsExactlyInAnyOrder("archive", "quarantine", "revisions", "repairs", "warehouse");
        assertThat(code(customers.approve(customers.admin(), preview, ANN).json()))
                .isEqualTo("OWN_ERASURE");
        assertThat(code(customers
                        .approve(customers.officer(), preview, "bob@example.org")
                        .json()))
                .isEqualTo("OTHER_VALUE");

        JsonNode receipt = customers.awaitStatus(
                customers.approve(customers.officer(), preview, ANN).ok(), "DONE");

        assertThat(receipt.path("removed")).isEqualTo(preview.path("found"));
        assertThat(receipt.at("/targets/0/removed").asInt())
                .isEqualTo(preview.at("/targets/0/found").asInt())
                .isEqualTo(4);
        assertThat(Instant.parse(receipt.at("/left/0/until").asString()))
                .isAfter(Instant.now().plus(Duration.ofDays(14)));
        assertThat(receipt.path("left").toString()).contains("public.stock", "Backups");
        assertThat(customers.placesOf("ann@ex")).isEmpty();
        assertThat(world.segmentsOf("people")).containsAll(untouched);
        assertThat(lazaret.cli("archive", "verify").exitCode()).isZero();
        assertThat(lazaret.store().value("select count(sealed_criterion) from erasure"))
                .isEqualTo("0");
        assertThat(warehouse.value("select count(*) from lazaret.holds")).isEqualTo("0");
        assertThat(world.ops()
                        .get("/quarantine/" + open.path("id"))
                        .path("status")
                        .asString())
                .isEqualTo("ERASED");
        assertThat(world.ops().get("/repairs/1").path("reason").asString()).contains("erased");

        world.replay("'source': 'shop'");
        assertThat(warehouse.rows("select id from shop_public.orders order by id"))
                .containsExactly("2", "3");
        shop.sql("insert into people values ('%1$s', 'Ann'); insert into orders values (7, 'EURO', '%1$s')"
                .formatted(ANN));
        world.ops().post("/sources/shop/syncs", Map.of("all", true));
        lazaret.store().awaitValue("select sum(records) from validation_count where outcome = 'ERASED'", "8");
        lazaret.awaitLive("shop");
        String check = "/reconciliations/"
                + world.ops().post("/reconciliations", Map.of("source", "shop")).path("id");
        JsonNode report = await().until(
                        () -> world.ops().get(check),
                        now -> !now.path("status").asString().equals("RUNNING"));

        assertThat(report.path("unexplained_count").asInt(-1)).as("%s", report).isZero();
        assertThat(report.toString()).containsIgnoringCase("erased");
        assertThat(customers.placesOf("ann@ex")).isEmpty();
        assertThat(warehouse.rows("select id from shop_public.orders order by id"))
                .containsExactly("2", "3");
    }

    @Test
    @Order(2)
    void aSubjectOfAStreamLeavesItsFilesAndItsHistory() {
        String dee = "dee@example.org";
        String first = "'id': 'd1', 'v': 1, 'amount': 1, 'buyer': '%s'".formatted(dee);
        JsonNode batch = world.send(
                first,
                first.replace("'v': 1", "'v': 2"),
                "'id': 'e1', 'amount': 20, 'buyer': 'eve'",
                "'id': 'd2', 'buyer': '%s', 'amount".formatted(dee));
        world.ops().upload("/streams/sales/batches", "text/csv", ("no,header\n1," + dee).getBytes(UTF_8));
        warehouse.awaitValue("select count(*) from events_history.sales", "3");
        lazaret.store().awaitValue("select count(*) from held_record where status = 'QUARANTINED'", "1");

        CliResult preview = erasure("admin", "request", "sales", "--subject", dee, "--reason", "case 18", "--wait");
        assertThat(customers.placesOf(dee)).containsExactlyInAnyOrder("archive", "files", "quarantine", "warehouse");
        CliResult receipt = erasure(
                "officer", "approve", lazaret.store().value("select max(id) from erasure"), "--value", dee, "--wait");

        assertThat(List.of(preview.out(), receipt.out()))
                .allSatisfy(text -> assertThat(text)
                        .contains(
                                "3  archived records",
                                "3  file records",
                                "1  unreadable files",
                                "1  held records",
                                "2  rows in warehouse"));
        assertThat(receipt.out()).contains("is DONE", "Kafka topic");
        assertThat(customers.placesOf(dee)).isEmpty();
        assertThat(customers.placesOf("\"eve\"")).contains("files");
        assertThat(world.export("'raw_uri': '%s#1'"
                                .formatted(batch.path("raw_uri").asString()))
                        .get(0)
                        .path("fault")
                        .asString())
                .isEqualTo("ERASED");

        String again = "/streams/sales/batches/"
                + world.send(first, "'id': 'e2', 'amount': 300").path("id").asString();
        await().until(
                        () -> world.ops().get(again),
                        report -> report.path("erased").asInt() == 1
                                && report.path("pending").asInt() == 0);
        world.replay("'source': 'sales'");

        await().until(() -> customers.placesOf(dee).isEmpty());
        assertThat(warehouse.value("select sum(amount) from events.sales")).isEqualTo("320");
    }

    @Test
    @Order(3)
    @Tag("slow")
    void aRowIsErasedByItsKeyOrByAChangesIdAndAnEventByItsId() {
        shop.sql("insert into stock values (11, 'EUR', 'by-key'), (12, 'EUR', 'by-change'), (13, 'EUR', 'stays')");
        world.send("'id': 'by-event', 'amount': 4000");
        warehouse.awaitValue("select count(*) from shop_public.stock where id > 10", "3");
        warehouse.awaitValue("select max(amount) from events.sales", "4000");
        String change = world.export("'source': 'shop', 'table': 'public.stock', 'key_from': '12', 'key_to': '12'")
                .get(0)
                .path("event_id")
                .asString();

        customers.erase("'source': 'shop', 'table': 'public.stock', 'key': ['11']", "11");
        customers.erase("'source': 'shop', 'event_id': '%s'".formatted(change), change);
        customers.erase("'source': 'sales', 'event_id': 'by-event'", "by-event");
        shop.sql("update stock set currency = 'USD'");

        warehouse.awaitValue(
                "select string_agg(note || currency, ' ') from shop_public.stock where id > 10", "staysUSD");
        assertThat(List.of("by-key", "by-change", "by-event"))
                .flatMap(customers::placesOf)
                .isEmpty();
    }

    @Test
    @Order(4)
    @Tag("slow")
    void whatCannotBeReadOrDeletedStopsAnErasureUntilItIsMended() throws IOException {
        shop.sql("insert into stock values (21, 'EUR', 'stubborn')");
        warehouse.awaitValue("select count(*) from shop_public.stock where id = 21", "1");
        JsonNode erasure = customers.preview("'source': 'shop', 'table': 'public.stock', 'key': ['21']");
        warehouse.sql(
                "create table own as select 21 id; alter table own add foreign key (id) references shop_public.stock (id)");
        String segment = world.segmentsOf("stock").get(0);
        Path file = lazaret.dataDir().resolve("archive").resolve(segment);
        Path aside = Files.move(file, file.resolveSibling("aside"));

        customers.approve(customers.officer(), erasure, "21").ok();
        assertThat(customers.awaitStatus(erasure, "STOPPED").path("cause").asString())
                .contains(segment);
        assertThat(code(customers
                        .admin()
                        .send("POST", path(erasure) + "/rejection", null)
                        .json()))
                .isEqualTo("ERASURE_STATE");
        Files.move(aside, file);
        customers.admin().post(path(erasure) + "/resumption", Map.of());
        assertThat(customers.awaitStatus(erasure, "STOPPED").path("cause").asString())
                .contains("warehouse", "own_id_fkey");
        assertThat(world.ops().get("/alerts").toString()).contains("ERASURE_STOPPED");
        shop.sql("insert into stock values (22)");
        warehouse.awaitValue("select max(id) from shop_public.stock", "22");
        warehouse.sql("drop table own");
        customers.admin().post(path(erasure) + "/resumption", Map.of());

        customers.awaitStatus(erasure, "DONE");
        assertThat(customers.placesOf("stubborn")).isEmpty();
    }

    @Test
    @Order(5)
    void thePagesShowAReceiptAndAnErasedRecord() {
        var pages = new PageClient(lazaret.url());
        pages.signIn("admin", TestLazaret.password("admin"));

        assertThat(pages.get("/erasures").body()).contains("Erasure 1", "Preview the erasure", "90 days");
        assertThat(pages.get("/erasures/1").body())
                .contains("What may be left", "Rows in warehouse")
                .doesNotContain(ANN);
        assertThat(pages.get("/records/1").body())
                .contains("Erasure 1 removed it.")
                .doesNotContain("Payload, as it came");
        assertThat(List.of("/", "/records?status=ERASED", "/repairs/1"))
                .allMatch(page -> pages.get(page).statusCode() == 200);
    }

    @ParameterizedTest
    @Order(6)
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'source': 'mall', 'subject': 'a'                               | UNKNOWN_SOURCE
            'source': 'shop'                                               | BAD_ERASURE
            'source': 'shop', 'subject': ''                                | BAD_ERASURE
            'source': 'shop', 'subject': 'a', 'event_id': 'b'              | BAD_ERASURE
            'source': 'shop', 'subject': 'a', 'table': 'public.orders'     | BAD_ERASURE
            'source': 'shop', 'table': 'public.stock', 'key': ['1', '2']   | BAD_ERASURE
            'source': 'shop', 'table': 'public.stock', 'key': [null]       | BAD_ERASURE
            'source': 'shop', 'table': 'stock', 'key': ['1']               | UNKNOWN_TABLE
            'source': 'sales', 'table': 'events.sales', 'key': ['1']       | BAD_ERASURE
            'source': 'shop', 'subject': 'Flo Lee'                         | REASON_NAMES_VALUE
            """)
    void aBadRequestStartsNothing(String fields, String code) {
        assertThat(code(customers
                        .admin()
                        .send("POST", "/erasures", json("'reason': 'Flo Lee asked', " + fields))
                        .json()))
                .isEqualTo(code);
    }

    @Test
    @Order(7)
    void retentionSparesOpenRecordsDecisionsThatStandAndWhatIsUnderALegalHold() throws IOException {
        JsonNode open = world.held(() -> shop.sql("insert into orders values (31, 'EURO')"));
        JsonNode repaired = world.held(() -> shop.sql("insert into orders values (32, 'EURO')"));
        JsonNode overtaken = world.held(() -> shop.sql("insert into orders values (33, 'EURO')"));
        world.settle(repaired, "'fields': {'currency': 'EUR'}", "REPLAYED");
        world.settle(overtaken, "'fields': {'currency': 'EUR'}", "REPLAYED");
        shop.sql("update orders set currency = 'USD' where id = 33");
        warehouse.awaitValue("select currency from shop_public.orders where id = 33", "USD");
        JsonNode erasure = customers.preview("'source': 'sales', 'subject': 'eve'");
        String hold = customers
                .admin()
                .post("/legal-holds", Map.of("source", "sales", "reason", "matter 4"))
                .path("id")
                .asString();
        String records =
                "select string_agg(r.id::text, ' ' order by r.id) from held_record r join held_group g on g.id = group_id where source = '%s'";
        String all = lazaret.store().value(records.formatted("shop"));

        assertThat(code(customers.approve(customers.officer(), erasure, "eve").json()))
                .isEqualTo("LEGAL_HOLD");
        enforceAfter(89);
        assertThat(lazaret.store().value(records.formatted("shop"))).isEqualTo(all);
        enforceAfter(91);
        assertThat(lazaret.store().value(records.formatted("shop")))
                .isEqualTo(open.path("id") + " " + repaired.path("id"));
        assertThat(world.ops().get("/quarantine?source=shop").path("total").asInt())
                .isEqualTo(2);
        assertThat(lazaret.store().value(records.formatted("sales"))).isNotNull();
        assertThat(customers.placesOf("eve\\\"")).contains("archive");
        assertThat(customers.placesOf("\"eve\"")).contains("files");

        assertThat(lazaret.cliAs("admin", "legal-hold", "list").out()).contains("matter 4");
        assertThat(lazaret.cliAs("admin", "legal-hold", "release", hold, "--reason", "settled")
                        .exitCode())
                .isZero();
        customers.admin().post(path(erasure) + "/rejection", Map.of());
        enforceAfter(91);

        assertThat(lazaret.store().value(records.formatted("sales"))).isNull();
        assertThat(lazaret.dataDir().resolve("blobs/batches")).isEmptyDirectory();
        assertThat(lazaret.store().value("select count(*) from archive_segment"))
                .isEqualTo("0");
        assertThat(lazaret.store().value("select count(*) from held_payload")).isEqualTo("2");
        assertThat(lazaret.store().value("select count(sealed_criterion) from erasure"))
                .isEqualTo("0");
    }

    private static void enforceAfter(int days) throws IOException {
        boolean more = true;
        while (more) {
            more = lazaret.bean(Retention.class).enforce(Instant.now().plus(Duration.ofDays(days)));
        }
    }

    private static String code(JsonNode problem) {
        return problem.path("code").asString();
    }

    private static CliResult erasure(String user, String... arguments) {
        return lazaret.cliAs(
                user, Stream.concat(Stream.of("erasure"), Stream.of(arguments)).toArray(String[]::new));
    }
}
