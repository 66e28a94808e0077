package io.lazaret.system.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** What surrounds a decision: its group, owner and alert, the rules, late repairs, and what can stand in the way. */
class DecisionTest {
    private static final TestDatabase shop = TestPostgres.shared().database("shop");
    private static final TestDatabase bulk = TestPostgres.shared().database("bulk");
    private static final TestDatabase warehouse = TestPostgres.shared().database("dw");
    private static final TestDatabase mart = TestPostgres.shared().database("mart");

    @AutoClose
    private static TestLazaret lazaret;

    @BeforeAll
    static void start() {
        shop.sql("""
                create table orders (id int primary key, cur text, total int, note text);
                insert into orders values (1, 'EUR', 10, 'first');
                create table seats (id int primary key, code text not null);
                insert into seats values (1, 'a');
                create table stock (id int primary key, price numeric(8,2), name text);
                insert into stock values (1, 1.25, 'nail'), (2, 2.75, 'screw');
                create table prices (id int primary key, cents int, until date);
                insert into prices values (1, 100, null);
                create table bystander (id int primary key);""");
        bulk.sql("create table blobs (id int primary key, gone int, body text)");
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .source("bulk", bulk)
                .target("warehouse", warehouse)
                .target("mart", mart)
                .contract("orders", ordersContract("cur"))
                .contract("seats", "table: shop.public.seats\nfields:\n  code: {pattern: '[a-z]'}\n")
                .settings("""
                        lazaret:
                          sources.shop.options: [{table: public.prices, deletes: history}]
                          gates: {flood-limit: 1MB, custom: {any: {source: shop, budget: 50%, min-sample: 100, action: pause}}}""")
                .start();
        lazaret.awaitLive("shop");
        lazaret.awaitLive("bulk");
    }

    private static String ordersContract(String currency) {
        return "table: shop.public.orders\nowner: billing\nfields:\n  %s: {format: currency, mask: none}\n"
                .formatted(currency);
    }

    @Test
    void oneApprovalMigratesEveryTargetAndReplaysTheGroupThroughTheRules() {
        warehouse.sql("create view public.notes as select note from shop_public.orders");
        shop.sql("insert into orders values (2, 'EURO', 20, 'held before')");
        shop.sql("alter table orders rename cur to currency; alter table orders drop note");
        shop.sql(
                "insert into orders select g, 'USD', g from generate_series(10, 309) g; insert into orders values (3, 'DOLLAR', 30)");
        shop.sql("insert into bystander values (1)");

        warehouse.awaitValue("select count(*) from shop_public.bystander", "1");
        JsonNode change =
                awaitChange("public.orders", found -> found.path("open_records").asInt() == 301);
        String path = "/schema-changes/" + change.path("id");
        assertThat(change.path("owner").asString()).isEqualTo("billing");
        assertThat(change.path("warnings").toString()).contains("still checks cur");
        assertThat(get("/alerts").toString()).contains("SCHEMA_CHANGED:" + change.path("id"), "Its owner is billing");
        assertThat(get("/sources/shop").toString()).contains("\"status\":\"HELD\"");
        assertThat(lazaret.cli("schema", "show", "" + change.path("id")).out())
                .contains("--rename cur=currency --keep-as-null note");
        warehouse.awaitValue("select held_keys from lazaret.freshness where table_name = 'orders'", "302");
        assertThat(lazaret.as("approver")
                        .send(
                                "POST",
                                "/repairs",
                                Map.of(
                                        "filter",
                                        Map.of("group_id", change.path("group_id")),
                                        "action",
                                        "RETRY",
                                        "reason",
                                        "r"))
                        .text())
                .contains("waits for schema change");

        lazaret.contract("orders", ordersContract("currency"));
        await().until(() -> get(path).path("warnings").isEmpty());
        String decision = """
                {"choice": "MIGRATE", "reason": "agreed with billing",
                 "columns": [{"name": "cur", "choice": "RENAME", "to": "currency"}, {"name": "note", "choice": "DROP"}]}""";
        assertThat(lazaret.as("approver")
                        .send("POST", path + "/approval", "{\"choice\": \"MIGRATE\", \"reason\": \"r\"}")
                        .text())
                .contains("BAD_DECISION", "what becomes of cur, note");
        lazaret.as("approver").post(path + "/approval", decision);
        assertThat(lazaret.as("second")
                        .send("POST", path + "/approval", decision)
                        .status())
                .isEqualTo(409);

        await().untilAsserted(() -> assertThat(get(path).path("waits_for").toString())
                .contains("warehouse cannot be migrated", "view public.notes")
                .doesNotContain("mart"));
        assertThat(warehouse.rows("select cur, note from shop_public.orders")).containsExactly("EUR|first");
        warehouse.sql("drop view public.notes");

        JsonNode done = awaitChange(
                "public.orders", found -> found.path("status").asString().equals("DONE"));
        assertThat(done.path("records").path("REPLAYED").asInt()).isEqualTo(300);
        assertThat(get("/quarantine?status=QUARANTINED&reason_code=INVALID_CURRENCY")
                        .path("total")
                        .asInt())
                .isOne();
        assertThat(get("/alerts").toString()).doesNotContain("SCHEMA_CHANGED:" + change.path("id"));

        // The record from before the change is repaired in its own shape, and arrives in the new one.
        JsonNode repair = lazaret.as("approver")
                .post(
                        "/repairs",
                        Map.of(
                                "filter",
                                Map.of("reason_code", "INVALID_CUR"),
                                "fields",
                                Map.of("cur", "EUR"),
                                "reason",
                                "typo"));
        lazaret.as("second")
                .post("/repairs/%s/approval".formatted(repair.path("id")), Map.of("digest", repair.path("digest")));
        for (TestDatabase target : List.of(warehouse, mart)) {
            target.awaitValue(
                    "select to_jsonb(o) - '_lz_version' from shop_public.orders o where id = 2",
                    "{\"id\": 2, \"total\": 20, \"currency\": \"EUR\"}");
            assertThat(target.value("select count(*), count(currency) from shop_public.orders"))
                    .isEqualTo("302|302");
        }
    }

    @Test
    void aDrainIsCompleteOnceTheTargetsHaveEverythingAndNothingIsHeld() {
        lazaret.as("ops").post("/sources/shop/pause", Map.of("reason", "test"));
        shop.sql("insert into seats values (2, 'b'), (3, '3')");
        assertThat(lazaret.as("ops")
                        .post("/sources/shop/drain", Map.of("table", "public.seats"))
                        .path("waits_for")
                        .toString())
                .contains("warehouse has yet", "mart has yet");
        lazaret.as("ops").post("/sources/shop/resume", Map.of());

        CliResult held = lazaret.cli("schema", "drain", "shop", "public.seats");
        assertThat(held.exitCode()).isOne();
        assertThat(held.out()).contains("Quarantine holds 1");

        shop.sql("update seats set code = 'c' where id = 3");
        await().until(() ->
                lazaret.cli("schema", "drain", "shop", "public.seats").out().contains("has drained"));
        assertThat(mart.value("select count(*) from shop_public.seats")).isEqualTo("3");
    }

    @Test
    void aTableThatWasAlteredByHandHaltsInThatTargetUntilItIsPutBack() {
        warehouse.sql("alter table shop_public.stock alter price type numeric(8,0), drop name, drop id, add mine text");
        String cause = await().until(
                        () -> tableStatus("public.stock"),
                        table -> table.path("status").asString().equals("HALTED"))
                .path("cause")
                .asString();
        assertThat(cause)
                .contains(
                        "warehouse",
                        "Column name is gone",
                        "Column price is numeric(8,0), and was numeric(8,2)",
                        "unique constraint");

        shop.sql("insert into stock values (3, 3.33, 'bolt')");
        mart.awaitValue("select count(*) from shop_public.stock", "3");
        await().until(() -> get("/quarantine?status=QUARANTINED&reason_code=TARGET_ALTERED")
                        .path("total")
                        .asInt()
                == 1);
        assertThat(warehouse.value("select count(*) from shop_public.stock")).isEqualTo("2");

        warehouse.sql(cause.substring(cause.indexOf("alter table")));
        warehouse.awaitValue(
                "select string_agg(concat_ws(' ', id, price, name), ', ' order by id) from shop_public.stock",
                "1 1.25 nail, 2 2.75 screw, 3 3.33 bolt");
        await().until(() -> get("/quarantine?status=SUPERSEDED&reason_code=TARGET_ALTERED")
                        .path("total")
                        .asInt()
                == 1);
        assertThat(get("/alerts").toString()).doesNotContain("TARGET_ALTERED");
    }

    @Test
    void aTablesHistoryFollowsItsRenamedColumn() {
        shop.sql("update prices set cents = 110");
        shop.sql("alter table prices rename cents to amount; update prices set amount = 120");
        JsonNode change =
                awaitChange("public.prices", found -> found.path("open_records").asInt() == 1);

        lazaret.cliAs(
                "approver", "schema", "approve", "" + change.path("id"), "--rename", "cents=amount", "--reason", "r");

        warehouse.awaitValue(
                "select string_agg(amount::text, ' ' order by _lz_valid_to) from shop_public.prices_history",
                "100 110");
    }

    @Test
    void theFloodGuardPausesASourceWhoseWaitingRecordsGrowTooLarge() {
        bulk.sql(
                "alter table blobs drop gone; insert into blobs select g, repeat('x', 100000) from generate_series(1, 20) g");

        assertThat(lazaret.awaitStatus("bulk", "PAUSED").path("cause").asString())
                .contains("flood-limit");
    }

    private static JsonNode awaitChange(String table, Predicate<JsonNode> ready) {
        return await().until(
                        () -> entry(get("/schema-changes").path("items"), "table", table),
                        found -> found.isObject() && ready.test(found));
    }

    private static JsonNode tableStatus(String table) {
        return entry(get("/sources/shop").path("tables"), "name", table);
    }

    private static JsonNode entry(JsonNode list, String field, String value) {
        return list.valueStream()
                .filter(item -> item.path(field).asString().equals(value))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static JsonNode get(String path) {
        return lazaret.as("support").get(path);
    }
}
