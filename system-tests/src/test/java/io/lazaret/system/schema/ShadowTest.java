package io.lazaret.system.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A table is rebuilt beside itself, compared, promoted and rolled back while its source keeps writing. */
class ShadowTest {
    private static final TestDatabase shop = TestPostgres.shared().database("shop");
    private static final TestDatabase warehouse = TestPostgres.shared().database("dw");
    private static final Map<String, String> REASON = Map.of("reason", "agreed");

    @AutoClose
    private static TestLazaret lazaret;

    @BeforeAll
    static void start() {
        shop.sql("""
                create table items (id int primary key, name text, price numeric(8,2), secret text, hits int);
                insert into items select g, 'item ' || g, 1.25, 's', 0 from generate_series(1, 500) g;
                create table lines (id text primary key, quantity int);
                insert into lines select g, g from generate_series(1, 20) g;
                create table plain (id int primary key, a text, b text);""");
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .contract("lines", linesOfAtLeast(0))
                .start();
        lazaret.awaitLive("shop");
    }

    private static String linesOfAtLeast(int quantity) {
        return "table: shop.public.lines\nfields:\n  quantity: {min: %d}\n".formatted(quantity);
    }

    @Test
    void aMappingGoesLiveWithItsViewsAndGrantsAndNeitherTableMissesAChange() {
        warehouse.sql("""
                create view public.stock with (security_barrier) as select id, hits from shop_public.items;
                create view public.secrets as select secret from shop_public.items;
                create index by_hits on shop_public.items (hits);
                grant select on shop_public.items to public""");
        var writing = new AtomicBoolean(true);
        CompletableFuture<Void> writer = repeat(
                shop,
                writing,
                "update items set hits = hits + 1 where id = (select 1 + (random() * 499)::int); select pg_sleep(0.01)");
        CompletableFuture<Void> reader = repeat(
                warehouse,
                writing,
                "do $$ begin assert (select count(*) from public.stock) = 500 and (select count(*) from shop_public.items) = 500; perform pg_sleep(0.01); end $$");
        String id;
        try {
            id = start(
                    "shop",
                    "public.items",
                    "--rename",
                    "name=title",
                    "--retype",
                    "price=decimal(8, 1)",
                    "--omit",
                    "secret");
            assertThat(lazaret.cli("shadow", "compare", id).out())
                    .contains(
                            "500 live rows, 500 beside them: 0 only live, 0 only beside, 500 with other values",
                            "name text -> title text; rows that differ: 0",
                            "price numeric(8,2) -> price numeric(8,1); rows that differ: 500",
                            "secret text -> none",
                            "index by_hits")
                    .doesNotContain("hits integer");

            assertThat(act("ops", id, "promotion").text()).contains("TARGET_IN_THE_WAY", "secret");
            assertThat(warehouse.value("select name, price from shop_public.items where id = 1"))
                    .isEqualTo("item 1|1.25");
            warehouse.sql("drop view public.secrets");
            act("ops", id, "promotion").ok();
            assertThat(
                            warehouse.value(
                                    "select title, price, has_table_privilege('public', 'shop_public.items', 'select') from shop_public.items where id = 1"))
                    .isEqualTo("item 1|1.3|t");
            assertThat(warehouse.value(
                            "select reloptions, pg_get_viewdef(oid) ~ '_shadow' from pg_class where relname = 'stock'"))
                    .isEqualTo("{security_barrier=true}|f");
            shop.sql("update items set name = 'while promoted', secret = 'new' where id = 2");
            warehouse.awaitValue("select title from shop_public.items where id = 2", "while promoted");
            act("ops", id, "rollback").ok();
            assertThat(warehouse.value("select name, secret from shop_public.items where id = 2"))
                    .isEqualTo("while promoted|new");
            act("ops", id, "promotion").ok();
        } finally {
            writing.set(false);
        }
        CompletableFuture.allOf(writer, reader).join();
        String hits = shop.value("select sum(hits) from items");
        warehouse.awaitValue(
                "select sum(hits), (select sum(hits) from shop_public.items_shadow) from public.stock",
                hits + "|" + hits);

        JsonNode check =
                lazaret.as("ops").post("/reconciliations", Map.of("source", "shop", "tables", List.of("public.items")));
        await().untilAsserted(() -> assertThat(get("/reconciliations/" + check.path("id"))
                        .path("verdict")
                        .asString(""))
                .isEqualTo("EQUAL"));

        // The mapping outlasts its shadow, and follows the source's columns.
        shop.sql(
                "alter table items rename name to label; alter table items rename secret to hidden; update items set label = 'later' where id = 3");
        String change = await().until(() -> lazaret.store().value("select id from schema_change"), Objects::nonNull);
        String[] approval = {
            "schema", "approve", change, "--rename", "name=label", "--rename", "secret=hidden", "--reason", "r"
        };
        assertThat(lazaret.cliAs("approver", approval).err()).contains("has shadow " + id);
        assertThat(lazaret.cli("shadow", "end", id).out()).contains("FINISHED");
        assertThat(lazaret.cliAs("approver", approval).exitCode()).isZero();
        warehouse.awaitValue(
                "select to_jsonb(i) - '_lz_version' - 'hits' from shop_public.items i where id = 3",
                "{\"id\": 3, \"price\": 1.3, \"title\": \"later\"}");
        assertThat(warehouse.value("select to_regclass('shop_public.items_shadow')"))
                .isNull();
    }

    @Test
    void anotherContractVersionTakesOtherRowsAndComesIntoForceWithItsShadow() {
        int lenient = versionInForce();
        lazaret.contract("lines", linesOfAtLeast(10));
        int strict = await().until(ShadowTest::versionInForce, version -> version != lenient);
        shop.sql("update lines set quantity = 2 where id = '15'; insert into lines values ('21', 3)");
        awaitHeld(2);

        String id = start("shop", "public.lines", "--contract-version", "" + lenient);
        assertThat(lazaret.cli("shadow", "compare", id).out())
                .contains("20 live rows, 21 beside them: 0 only live, 1 only beside, 1 with other values");
        assertThat(act("ops", id, "promotion").text()).contains("only an admin");

        act("admin", id, "promotion").ok();
        assertThat(versionInForce()).isEqualTo(lenient);
        assertThat(warehouse.value("select count(*), sum(quantity) from shop_public.lines"))
                .isEqualTo("21|200");
        awaitHeld(0);
        shop.sql("insert into lines values ('22', 4), ('23', 40)");
        warehouse.awaitValue(
                "select string_agg(id, ' ' order by id) from shop_public.lines where id::int > 20", "21 22 23");

        act("admin", id, "rollback").ok();
        assertThat(versionInForce()).isEqualTo(strict);
        assertThat(warehouse.rows("select id from shop_public.lines where id::int > 20"))
                .containsExactly("23");
        awaitHeld(12);
        assertThat(lazaret.cli("shadow", "end", id).out()).contains("DISCARDED");
    }

    @Test
    void aRequestThatCannotWorkStartsNothing() {
        Map.of(
                        "{\"rename\": {\"id\": \"ref\"}}", "Rows are found by id",
                        "{\"rename\": {\"a\": \"b\"}}", "Two columns would be called b",
                        "{\"rename\": {\"a\": \"_lz_key\"}}", "not begin with _lz_",
                        "{\"omit\": [\"c\", null]}", "has no column c",
                        "{\"retype\": {\"a\": \"txet\"}}", "none of PostgreSQL's own",
                        "{\"retype\": {\"a\": \"text from pg_class\"}}", "none of PostgreSQL's own",
                        "{\"retype\": {\"a\": \"text; select 1\"}}", "none of PostgreSQL's own",
                        "null, \"contract_version\": 999", "no version of the contract",
                        "null, \"target\": \"mart\"", "PostgreSQL targets: [warehouse]")
                .forEach((rest, why) -> assertThat(lazaret.as("ops")
                                .send(
                                        "POST",
                                        "/shadows",
                                        "{\"source\": \"shop\", \"table\": \"public.plain\", \"mapping\": %s}"
                                                .formatted(rest))
                                .text())
                        .contains(why, "No shadow was started"));
        warehouse.sql("create table shop_public.plain_shadow (mine int)");
        assertThat(lazaret.cli("shadow", "start", "shop", "public.plain").err()).contains("plain_shadow is taken");
        assertThat(get("/shadows").toString()).doesNotContain("public.plain");
    }

    private static String start(String... arguments) {
        CliResult started = lazaret.cli(Stream.concat(Stream.of("shadow", "start", "--wait"), Stream.of(arguments))
                .toArray(String[]::new));
        assertThat(started.out()).as(started.err()).contains("is READY");
        return started.out().split(" ", 3)[1];
    }

    private static CompletableFuture<Void> repeat(TestDatabase database, AtomicBoolean going, String sql) {
        return CompletableFuture.runAsync(
                () -> assertDoesNotThrow(() -> {
                    try (Connection connection = database.connect();
                            Statement statement = connection.createStatement()) {
                        while (going.get()) {
                            statement.execute(sql);
                        }
                    }
                }),
                job -> new Thread(job).start());
    }

    private static RestClient.Reply act(String user, String id, String action) {
        return lazaret.as(user).send("POST", "/shadows/%s/%s".formatted(id, action), REASON);
    }

    private static int versionInForce() {
        return get("/contracts").path("items").path(0).path("version").asInt();
    }

    private static void awaitHeld(int records) {
        await().untilAsserted(() -> assertThat(get("/quarantine?table=public.lines&status=QUARANTINED")
                        .path("total")
                        .asInt())
                .isEqualTo(records));
    }

    private static JsonNode get(String path) {
        return lazaret.as("support").get(path);
    }
}
