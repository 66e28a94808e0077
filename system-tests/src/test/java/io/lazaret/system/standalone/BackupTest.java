package io.lazaret.system.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** The drill of the manual: take a backup, go on, lose everything, restore, and end with the warehouse right. */
class BackupTest {
    private final TestDatabase shop = TestPostgres.shared().database("shop");
    private final TestDatabase warehouse = TestPostgres.shared().database("warehouse");
    private final Path backup = Scratch.folder("backup");

    private TestLazaret start(TestLazaret.Builder builder) {
        shop.sql(
                "create table orders (id int primary key, currency text); insert into orders values (1, 'EUR'), (2, 'EURO')");
        TestLazaret lazaret = builder.source("shop", shop)
                .target("warehouse", warehouse)
                .contract("orders", "table: shop.public.orders\nfields: {currency: {format: currency, mask: none}}")
                .contract(
                        "sales",
                        "stream: sales\nid_field: id\nfields: {id: {type: string, required: true}, amount: {type: integer, min: 0}}")
                .settings("lazaret: {gates: {defaults: false}}")
                .start();
        sell(lazaret, "a", 1);
        lazaret.awaitLive("shop");
        warehouse.awaitValue("select count(*) from events.sales", "1");
        return lazaret;
    }

    @Test
    void aStoreRestoredBehindItsTopicsPublishesNothingUntilAPersonSaysSo() throws Exception {
        try (TestLazaret lazaret = start(TestLazaret.builder())) {
            succeeds(lazaret, "backup");
            assertThat(run(lazaret, "backup").err()).contains("is not empty");

            shop.sql("insert into orders values (3, 'USD'), (4, 'DOLLAR')");
            sell(lazaret, "b", 2);
            sell(lazaret, "c", -3);
            await().until(() -> held(lazaret) == 3);
            warehouse.awaitValue(
                    "select (select count(*) from events.sales), (select count(*) from shop_public.orders)", "2|2");
            awaitTwoTicks(lazaret.store());
            lazaret.stop();

            assertThat(run(lazaret, "restore").err()).contains("never overwrites", "Name an empty database");
            TestDatabase store = TestPostgres.shared().database("store");
            lazaret.settings("spring.datasource: " + store.yaml());
            FileSystemUtils.deleteRecursively(lazaret.dataDir());
            refusesDamage(lazaret, store);
            succeeds(lazaret, "restore");
            String foreignKeys = "select conname from pg_constraint where contype = 'f' order by 1";
            assertThat(store.rows(foreignKeys))
                    .isNotEmpty()
                    .isEqualTo(lazaret.store().rows(foreignKeys));

            shop.sql("insert into orders values (5, 'GBP')");
            lazaret.start();
            RestClient ops = lazaret.as("ops");
            sell(lazaret, "d", 4);
            store.awaitValue("select count(*) from intake_batch where status = 'PUBLISHED'", "2");
            awaitTwoTicks(store);
            assertThat(lazaret.awaitStatus("shop", "HALTED").path("cause").asString())
                    .contains("behind its topics", "erasures");
            assertThat(ops.get("/streams/sales").path("status").asString()).isEqualTo("HALTED");
            assertThat(ops.get("/alerts").toString()).contains("STORE_BEHIND");
            assertThat(held(lazaret)).isEqualTo(1);
            assertThat(warehouse.value(
                            "select (select count(*) from events.sales), (select count(*) from shop_public.orders)"))
                    .isEqualTo("2|2");

            goOn(lazaret);
            warehouse.awaitValue("select string_agg(id::text, ',' order by id) from shop_public.orders", "1,3,5");
            warehouse.awaitValue("select count(*), sum(amount) from events.sales", "3|7");
            await().until(() -> held(lazaret) == 3);
            await().untilAsserted(() -> assertThat(ops.get("/ledger?source=sales")
                            .path("items")
                            .valueStream()
                            .map(line -> List.of(
                                    line.path("in_flight").asInt(),
                                    line.path("surplus").asInt())))
                    .containsOnly(List.of(0, 0)));
            await().untilAsserted(
                            () -> assertThat(ops.get("/alerts").toString()).doesNotContain("STORE_BEHIND"));

            // A standby that lagged takes over, under a Lazaret that keeps running.
            store.sql("update store_tick set tick = tick - 2");
            assertThat(lazaret.awaitStatus("shop", "HALTED").path("cause").asString())
                    .contains("behind its topics");
        }
    }

    @Test
    @Tag("slow")
    void embeddedServersComeBackFromABackupAlone() throws Exception {
        try (TestLazaret lazaret = start(TestLazaret.embedded())) {
            assertThat(CliResult.of(
                                    "backup",
                                    lazaret.configFile().toString(),
                                    Scratch.folder("running").toString())
                            .exitCode())
                    .isZero();
            lazaret.stop();
            succeeds(lazaret, "backup");
            assertThat(TestPostgres.postmasterOf(lazaret.dataDir().resolve("store")))
                    .isEmpty();

            // The store alone is lost, and the backup lacks nothing.
            assertThat(run(lazaret, "restore").err()).contains("never overwrites", "away first");
            FileSystemUtils.deleteRecursively(lazaret.dataDir().resolve("store"));
            succeeds(lazaret, "restore");
            lazaret.start();
            shop.sql("insert into orders values (3, 'USD')");
            warehouse.awaitValue("select count(*) from shop_public.orders", "2");
            lazaret.awaitLive("shop");
            lazaret.stop();

            // The whole machine is lost, Kafka with it.
            FileSystemUtils.deleteRecursively(lazaret.dataDir());
            succeeds(lazaret, "restore");
            shop.sql("delete from orders where id = 1");
            lazaret.start();
            Obstacles obstacles = lazaret.bean(Obstacles.class);
            await().until(() -> obstacles.has("shop", "capture", Obstacle.Kind.HALT)
                    && Stream.of("shop", "sales")
                            .allMatch(name -> obstacles.has(name, "validation", Obstacle.Kind.HALT)
                                    && obstacles.has(name, "sink.warehouse", Obstacle.Kind.HALT)));
            goOn(lazaret);
            sell(lazaret, "b", 2);
            warehouse.awaitValue("select string_agg(id::text, ',') from shop_public.orders", "3");
            warehouse.awaitValue("select count(*), sum(amount) from events.sales", "2|3");
        }
    }

    private void refusesDamage(TestLazaret lazaret, TestDatabase store) throws IOException {
        Path table = backup.resolve("store/source_state.copy.gz");
        byte[] whole = Files.readAllBytes(table);
        Files.write(table, Arrays.copyOf(whole, whole.length - 1));
        assertThat(run(lazaret, "restore").err()).contains("source_state.copy.gz has changed");
        Files.delete(table);
        assertThat(run(lazaret, "restore").err()).contains("source_state.copy.gz is missing");
        Files.write(table, whole);
        assertThat(store.value("select count(*) from pg_tables where schemaname = 'public'"))
                .isEqualTo("0");
        assertThat(lazaret.dataDir()).doesNotExist();
    }

    /** The record that was held before the backup must open with the restored keys. */
    private static void goOn(TestLazaret lazaret) {
        RestClient ops = lazaret.as("ops");
        JsonNode record = ops.get("/quarantine?source=shop").at("/items/0/id");
        assertThat(ops.get("/quarantine/" + record).at("/payload/currency").asString())
                .isEqualTo("EURO");
        assertThat(lazaret.as("admin")
                        .post("/audit/verifications", "{}")
                        .path("intact")
                        .asBoolean())
                .isTrue();
        ops.post("/sources/shop/syncs", Map.of("all", true));
        ops.post("/streams/sales/accept-gap", Map.of("reason", "restored from the backup"));
        lazaret.awaitLive("shop");
    }

    private static void awaitTwoTicks(TestDatabase store) {
        store.awaitValue(
                "select tick >= %s + 2 from store_tick".formatted(store.value("select tick from store_tick")), "t");
    }

    private static int held(TestLazaret lazaret) {
        return lazaret.as("ops")
                .get("/quarantine?status=QUARANTINED")
                .path("total")
                .asInt();
    }

    private static void sell(TestLazaret lazaret, String id, int amount) {
        byte[] sale = "{\"id\": \"%s\", \"amount\": %d}\n".formatted(id, amount).getBytes(UTF_8);
        lazaret.as("ops")
                .upload("/streams/sales/batches", "application/x-ndjson", sale)
                .ok();
    }

    private CliResult run(TestLazaret lazaret, String command) {
        return CliResult.of(command, lazaret.configFile().toString(), backup.toString());
    }

    private void succeeds(TestLazaret lazaret, String command) {
        CliResult result = run(lazaret, command);
        assertThat(result.exitCode()).as(result.err()).isZero();
    }
}
