package io.lazaret.system.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLake;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** One shop that goes to a PostgreSQL warehouse and to a lake in a folder. Each test keeps to tables of its own. */
class LakeTest {
    private static final TestDatabase shop = TestPostgres.shared().database("shop");
    private static final TestDatabase warehouse = TestPostgres.shared().database("warehouse");
    private static final Path folder = Scratch.folder("lake");
    private static TestLazaret lazaret;
    private static TestLake lake;
    private static RestClient ops;

    @BeforeAll
    static void start() {
        shop.sql("""
                create table orders (id int primary key, status text);
                insert into orders values (1, 'placed'), (2, 'placed'), (3, 'placed');
                create table "Odd.name/.." ("a.b" int primary key, "Name" text, name text, until date);
                insert into "Odd.name/.." values (1, 'upper', 'lower', 'infinity');
                create table prices (id int primary key, price numeric(8,2));
                insert into prices values (1, 1), (2, 2);
                create table trips (id int primary key, ends date);
                create table notes (id int primary key);
                insert into notes values (1);
                create table typed (id uuid primary key, f float8, r real, m numeric(20,4), at timestamptz, d date, b bytea, a text[], i interval);
                select setseed(0.5);
                insert into typed select md5(g::text)::uuid, (random() - 0.5) * 10 ^ (g % 600 - 300), (random() * 10 ^ (g % 70 - 35))::real,
                    g / 7.0, timestamptz '2026-01-01' - g * interval '9731.000123 hours', date '2026-01-01' - g * 500, sha256(g::text::bytea),
                    array[g::text, null, 'a "b"', ''], g * interval '1.5 days' from generate_series(1, 1000) g;
                insert into typed (id, f, r) select md5('power' || g)::uuid, 2::float8 ^ g, (2::float8 ^ (g % 127))::real from generate_series(-1074, 1023) g""");
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .contract("sales", """
                        stream: sales
                        id_field: id
                        version_field: revision
                        fields:
                          id: {type: string, required: true}
                          revision: {type: integer, required: true}
                          amount: {type: decimal}
                        """)
                .settings("""
                        spring.datasource.hikari.data-source-properties: {"[ApplicationName]": lazaret as configured}
                        lazaret:
                          gates: {defaults: false}
                          sources.shop.options: [{table: public.prices, deletes: history}]
                          targets.lake.iceberg: {warehouse: '%s', commit-interval: 500ms, text-columns: ['*.until']}""".formatted(folder))
                .start();
        lake = TestLake.in(lazaret.store().database(), folder);
        ops = lazaret.as("ops");
        lazaret.awaitLive("shop");
    }

    @AfterAll
    static void stop() {
        lazaret.close();
        lake.close();
    }

    @Test
    void aTableFollowsChangesOfRowsKeysAndColumns() {
        lake.awaitRows("shop_public.orders", "id, status", "1|placed", "2|placed", "3|placed");

        shop.sql(
                "update orders set status = 'paid' where id = 1; update orders set id = 4 where id = 2; delete from orders where id = 3");
        lake.awaitRows("shop_public.orders", "id, status", "1|paid", "4|placed");
        assertThat(lake.table("shop_public.orders").currentSnapshot().summary().get("lazaret.offsets"))
                .matches("0=\\d+,1=\\d+,2=\\d+");
        assertThat(List.of(1, 3, 9))
                .map(id -> inLake("orders", Map.of("key", List.of(id)))
                        .path("state")
                        .asString())
                .containsExactly("PRESENT", "DELETED", "ABSENT");

        shop.sql(
                "truncate orders; alter table orders alter id type bigint, add gift boolean; insert into orders values (5000000000, 'new', true)");
        lake.awaitRows("shop_public.orders", "id, status, gift", "5000000000|new|true");
    }

    @Test
    void theCatalogReachesTheStoreWithThePoolsDriverSettings() {
        assertThat(lazaret.store().rows("""
                        select distinct application_name from pg_stat_activity
                        where datname = current_database() and application_name like 'lazaret%' and pid <> pg_backend_pid()""")).containsExactly("lazaret as configured");
    }

    @Test
    void reconciliationReadsEveryValueBackAndFindsRowsThatWereDeletedByHand() {
        lake.table("shop_public.notes")
                .newDelete()
                .deleteFromRowFilter(Expressions.alwaysTrue())
                .commit();

        JsonNode report = Reconcile.of(lazaret, "public.typed", "public.Odd.name/..", "public.notes");

        assertThat(report.path("unexplained_count").asInt()).as("%s", report).isEqualTo(1);
        assertThat(ops.get("/reconciliations/" + report.path("id") + "/differences")
                        .path("items"))
                .map(row -> row.path("target").asString() + " "
                        + row.path("table").asString() + " " + row.path("kind").asString())
                .containsExactly("lake public.notes MISSING");
        assertThat(folder.resolve("shop_public/Odd-2ename-2f-2e-2e/metadata/version-hint.text"))
                .exists();
        ops.post("/sources/shop/syncs", Map.of("tables", List.of("public.notes")));
        lake.awaitRows("shop_public.notes", "id", "1");
    }

    @Test
    void infinityIsHeldForTheLakeAloneUntilItIsRepaired() {
        shop.sql("insert into trips values (1, 'infinity'), (2, '2027-01-04')");

        warehouse.awaitValue("select ends from shop_public.trips where id = 1", "infinity");
        lake.awaitRows("shop_public.trips", "id, ends", "2|2027-01-04");
        lake.awaitRows("lazaret.holds_shop", "table_id, key", "public.trips|{\"id\":\"1\"}");
        JsonNode held =
                ops.get("/quarantine?source=shop&reason_code=TARGET_TYPE").at("/items/0");
        assertThat(held.path("failed_stage").asString()).isEqualTo("APPLY");
        assertThat(inLake("trips", Map.of("key", List.of(1))).path("held").asBoolean())
                .isTrue();

        JsonNode repair = lazaret.as("approver")
                .post(
                        "/repairs",
                        Map.of(
                                "record_ids",
                                List.of(held.path("id")),
                                "fields",
                                Map.of("ends", "9999-12-31"),
                                "reason",
                                "open end"));
        lazaret.as("second")
                .post("/repairs/" + repair.path("id") + "/approval", Map.of("digest", repair.path("digest")));

        await().until(
                        () -> ops.get("/quarantine/" + held.path("id"))
                                .path("status")
                                .asString(),
                        "REPLAYED"::equals);
        assertThat(lake.rows("shop_public.trips", "id, ends"))
                .containsExactlyInAnyOrder("1|9999-12-31", "2|2027-01-04");
        assertThat(lake.rows("lazaret.holds_shop", "key")).isEmpty();
        assertThat(warehouse.value("select ends from shop_public.trips where id = 1"))
                .isEqualTo("infinity");
    }

    @Test
    void aTableWithHistoryKeepsEveryStateThatHasEnded() {
        shop.sql("update prices set price = 1.5 where id = 1");
        shop.sql("delete from prices where id = 2");
        shop.sql("truncate prices");

        lake.awaitRows(
                "shop_public.prices_history",
                "id, price, _lz_ended_by",
                "1|1.00|UPDATE",
                "2|2.00|DELETE",
                "1|1.50|TRUNCATE");
        lake.awaitRows("shop_public.prices", "id");
    }

    @Test
    void aStreamKeepsEachVersionOnceAndShowsTheHighest() {
        sell("{'id': 'a', 'revision': 2, 'amount': 1.10}", "{'id': 'b', 'revision': 1, 'amount': 5}");
        sell(
                "{'id': 'a', 'revision': 1, 'amount': 9}",
                "{'id': 'b', 'revision': 1, 'amount': 5.0}",
                "{'id': 'b', 'revision': 2, 'amount': 6}");

        lake.awaitRows("events_history.sales", "id, revision", "a|1", "a|2", "b|1", "b|2");
        lake.awaitRows("events.sales", "id, amount", "a|1.10", "b|6");
        RestClient.Reply settlement =
                ops.send("POST", "/streams/sales/settlements", Map.of("name", "2027-01", "target", "lake"));
        assertThat(settlement.status()).isEqualTo(400);
        assertThat(settlement.text()).contains("NEEDS_POSTGRESQL_TARGET");
    }

    @Test
    @Tag("slow")
    void aLakeThatCannotBeWrittenHoldsUpNoOtherTargetAndQuarantinesNothing() throws IOException {
        shop.sql("create table outage (id int primary key); insert into outage values (1)");
        lake.awaitRows("shop_public.outage", "id", "1");
        Path data = folder.resolve("shop_public/outage/data");
        Path aside = Files.move(data, folder.resolve("aside"));
        Files.createFile(data);

        shop.sql("insert into outage values (2)");
        warehouse.awaitValue("select count(*) from shop_public.outage", "2");
        await().untilAsserted(() -> assertThat(ops.get("/targets").toString()).contains("Records wait in Kafka"));
        Files.delete(data);
        Files.move(aside, data);

        lake.awaitRows("shop_public.outage", "id", "1", "2");
        assertThat(ops.get("/quarantine").toString()).doesNotContain("outage");
    }

    @Test
    @Tag("slow")
    void aTableThatLazaretDidNotCreateIsUntouchedAndOneThatWasDroppedIsMadeAgain() {
        var name = TableIdentifier.of("shop_public", "theirs");
        lake.catalog().createTable(name, new Schema(Types.NestedField.optional(1, "x", Types.IntegerType.get())));

        shop.sql("create table theirs (id int primary key); insert into theirs values (1)");
        await().untilAsserted(() -> assertThat(ops.get("/targets").toString()).contains("that Lazaret did not create"));
        assertThat(lake.table("shop_public.theirs").snapshots()).isEmpty();
        lake.catalog().renameTable(name, TableIdentifier.of("shop_public", "moved"));
        lake.awaitRows("shop_public.theirs", "id", "1");
        assertThat(lake.table("shop_public.theirs").location())
                .isNotEqualTo(lake.table("shop_public.moved").location());

        lazaret.awaitLive("shop");
        lake.catalog().dropTable(name, false);
        shop.sql("insert into theirs values (2)");
        lake.awaitRows("shop_public.theirs", "id", "2");
        assertThat(ops.get("/alerts").toString()).contains("TABLE_DROPPED:lake");
    }

    @Test
    void checkRefusesAnAtomicSourceAndAWarehouseThatIsNoFolder() {
        Path file = Scratch.write(Scratch.folder("check").resolve("lazaret.yaml"), """
                lazaret:
                  sources: {shop: %s}
                  targets: {lake: {iceberg: {warehouse: lazaret.yaml/lake}}}
                ---
                lazaret.sources.shop.atomic: true""".formatted(shop.yaml()));

        CliResult result = CliResult.of("check", file.toString());

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.out() + result.err()).contains("source shop is atomic", file + " is no folder");
    }

    private static JsonNode inLake(String table, Map<String, Object> question) {
        var body = new HashMap<>(question);
        body.putAll(Map.of("source", "shop", "table", "public." + table));
        return ops.post("/lookups", body).at("/matches/0/targets/0");
    }

    private static void sell(String... lines) {
        ops.upload(
                        "/streams/sales/batches",
                        "application/x-ndjson",
                        String.join("\n", lines).replace('\'', '"').getBytes(UTF_8))
                .ok();
    }
}
