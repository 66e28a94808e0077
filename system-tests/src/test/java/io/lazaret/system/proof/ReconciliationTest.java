package io.lazaret.system.proof;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.reconcile.compare.Image;
import io.lazaret.sink.reconcile.compare.Pulse;
import io.lazaret.sink.reconcile.compare.RowHash;
import io.lazaret.sink.reconcile.compare.Subject;
import io.lazaret.sink.reconcile.postgres.SourceEnd;
import io.lazaret.store.alert.Alerts;
import io.lazaret.system.kit.CliResult;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Each story has tables of its own. */
class ReconciliationTest {
    private static final String TABLES = """
            create table accounts (id int primary key, balance bigint, note text);
            alter table accounts alter note set storage external;
            insert into accounts select g, 0, repeat(md5(g::text), case when g <= 5 then 200 else 1 end) from generate_series(1, 5000) g;
            create table orders (id bigint primary key, email text, placed date);
            insert into orders select g, 'buyer' || g || '@example.com', date '2026-03-01' + g % 10 from generate_series(7000, 7999) g;

            create table invoices (id int primary key, currency text, total int);

            create type mood as enum ('calm', 'cross');
            create table moods (mood mood primary key, facts json, code char(4), ratio float8, bytes bytea, flag bool, span interval, moods mood[]);
            insert into moods values ('calm', '{"a":  1}', 'x', 0.1, '\\x00ff', true, '1 day', '{calm,null}'), ('cross', null, '', 'NaN', '', false, null, '{}');
            create table "odd ?%s" (name text, at timestamptz, "no""te" text, primary key (name, at)) partition by hash (name);
            create table odd_0 partition of "odd ?%s" for values with (modulus 2, remainder 0);
            create table odd_1 partition of "odd ?%s" for values with (modulus 2, remainder 1);
            insert into "odd ?%s" values ('=1+1', '2026-01-01', null), ('Zoë "\\ (,)', 'infinity', ''), ('', '2026-01-02', '日本');
            create table keyless (note text)""";

    @AutoClose
    static Proof proof;

    @BeforeAll
    static void start() {
        proof = new Proof(
                TABLES,
                lazaret -> lazaret.contract(
                                "orders", "table: shop.public.orders\nfields: {id: {mask: none}, placed: {mask: none}}")
                        .contract("odd", "table: shop.public.odd*\nfields: {name: {mask: none}}")
                        .contract("invoices", """
                                table: shop.public.invoices
                                fields: {id: {mask: none}, currency: {format: currency, mask: none}}
                                owner: billing
                                rules: [{code: TEST_INVOICE, must: total != 0, action: drop, accepted_by: billing}]""")
                        .settings("lazaret: {gates: {defaults: false}}")
                        .settings(
                                "lazaret.sources.shop.options: [{table: public.orders, deletes: history}, {table: public.accounts, deletes: soft}]"));
    }

    @Test
    void underLoadOnlyRealDamageIsFoundAndOneActionHealsIt() {
        proof.warehouse.sql("""
                update shop_public.orders set email = 'buyer7007@example.con' where id = 7007;
                delete from shop_public.orders where id = 7008;
                insert into shop_public.orders values (8888, 'gone@example.com', '2026-03-09')""");
        var busy = new AtomicBoolean(true);
        CompletableFuture<Void> traffic = CompletableFuture.runAsync(() -> writeWhile(busy));
        JsonNode report;
        try {
            report = proof.reconcile("accounts", "orders");
        } finally {
            busy.set(false);
            traffic.join();
        }

        assertThat(proof.differences(report))
                .containsExactlyInAnyOrder(
                        "orders 7007 CHANGED[email] UNEXPLAINED",
                        "orders 7008 MISSING[] UNEXPLAINED",
                        "orders 8888 EXTRA[] UNEXPLAINED");
        assertThat(report.path("unexplained_count").asLong()).isEqualTo(3);
        assertThat(report.at("/differences/IN_FLIGHT").asLong())
                .as("keys that never rest")
                .isPositive();
        JsonNode orders = report.at("/tables/0/figures");
        assertThat(orders.at("/sums/source_rows")).isEqualTo(orders.at("/sums/target_rows"));
        assertThat(orders.path("missed_deletes").asLong()).isEqualTo(1);
        assertThat(orders.path("sampled_keys").asLong()).isEqualTo(100);
        assertThat(orders.path("differing_days").findValuesAsString("day")).containsExactly("2026-03-09", "2026-03-08");
        assertThat(report.path("continuity").findValuesAsString("stage"))
                .containsExactly("source commit", "raw topic", "valid topic", "target warehouse");
        assertThat(report.at("/canaries/0/timings").asString()).contains("Marker", "Nothing was written");
        assertThat(proof.ops().get("/alerts").toString()).contains("UNEXPLAINED_ROWS");

        CliResult healed =
                proof.lazaret.cli("reconcile", "--heal", report.path("id").asString());

        assertThat(healed.out()).contains("of shop: EQUAL", "public.orders in warehouse: 1,000 rows");
        assertThat(healed.exitCode()).isZero();
        JsonNode check = proof.ops().post(Proof.path(report) + "/healing", "{}");
        assertThat(proof.lazaret
                        .store()
                        .value("select sum(rows_read) from table_sync where job_id = " + check.path("sync_id")))
                .isEqualTo("2");
        assertThat(proof.ops().get("/alerts").toString()).doesNotContain("UNEXPLAINED_ROWS");
        assertThat(proof.lazaret.store().rows("""
                select encode(sealed_key, 'escape') from reconciliation_difference
                union all select encode(range_from, 'escape') from table_sync where range_from is not null""")).isNotEmpty().noneMatch(stored -> stored.contains("8888"));
    }

    private static void writeWhile(AtomicBoolean busy) {
        try (Connection connection = proof.shop.connect();
                Statement statement = connection.createStatement()) {
            for (int i = 0; busy.get(); i++) {
                statement.execute("""
                        select pg_sleep(0.005);
                        update accounts set balance = balance + 1 where id <= 10;
                        delete from accounts where id = %1$d;
                        insert into accounts values (%1$d + 1, %2$d, 'again') on conflict (id) do update set balance = excluded.balance""".formatted(11 + i * 37 % 4000, i));
            }
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void whatQuarantineDidHasANameAndARepairExcusesNothingElse() {
        proof.shop.sql(
                "insert into invoices values (1, 'EURO', 1), (2, 'EURO', 2), (3, 'EURO', 3), (4, 'EUR', 0), (5, 'EURO', 5), (6, 'EURO', 6)");
        for (String key : List.of("2", "5", "6")) {
            proof.decide(proof.awaitHeld("shop", key), "fields", Map.of("currency", "EUR"), "REPLAYED");
        }
        proof.decide(proof.awaitHeld("shop", "3"), "action", "DROP", "DROPPED");
        proof.warehouse.sql(
                "update shop_public.invoices set total = 50 where id = 5; update shop_public.invoices set currency = 'USD' where id = 6");
        proof.shop.sql("insert into invoices values (7, 'EUR', 7)");

        assertThat(proof.differences(proof.reconcile("invoices")))
                .containsExactlyInAnyOrder(
                        "invoices 1 MISSING[] HELD",
                        "invoices 2 CHANGED[currency] REPAIRED",
                        "invoices 3 MISSING[] DROPPED",
                        "invoices 4 MISSING[] DROPPED",
                        "invoices 5 CHANGED[currency, total] UNEXPLAINED",
                        "invoices 6 CHANGED[currency] UNEXPLAINED");
        // A sync sends the held rows again, under newer versions, and they keep their names.
        JsonNode sync = proof.ops().post("/sources/shop/syncs", Map.of("tables", List.of("public.invoices")));
        await().until(
                        () -> proof.ops()
                                .get("/sources/shop/syncs/" + sync.path("id"))
                                .path("status")
                                .asString(),
                        "DONE"::equals);
        await().untilAsserted(() -> assertThat(
                        proof.warehouse.rows("select id, currency, total from shop_public.invoices order by 1"))
                .containsExactly("2|EUR|2", "5|EUR|5", "6|EUR|6", "7|EUR|7"));
        assertThat(proof.differences(proof.reconcile("invoices")))
                .containsExactlyInAnyOrder(
                        "invoices 1 MISSING[] HELD",
                        "invoices 2 CHANGED[currency] REPAIRED",
                        "invoices 3 MISSING[] DROPPED",
                        "invoices 4 MISSING[] DROPPED",
                        "invoices 5 CHANGED[currency] REPAIRED",
                        "invoices 6 CHANGED[currency] REPAIRED");
        proof.lazaret.bean(Alerts.class).clear("shop", "UNEXPLAINED_ROWS");
    }

    @Test
    @Tag("slow")
    void oddKeysAndTypesAreComparedByTheirTextAndExportedAsText() {
        proof.warehouse.sql("""
                update shop_public.moods set facts = '{"a": 1}' where mood = 'calm';
                update shop_public."odd ?%s" set "no""te" = '' where name = '=1+1'""");

        JsonNode report = proof.reconcile("moods", "odd ?%s", "keyless");

        assertThat(proof.differences(report))
                .satisfiesExactly(
                        row -> assertThat(row)
                                .startsWith("moods")
                                .endsWith("CHANGED[facts] UNEXPLAINED")
                                .doesNotContain("calm"),
                        row -> assertThat(row).startsWith("odd ?%s =1+1, ").endsWith("CHANGED[no\"te] UNEXPLAINED"));
        assertThat(report.findValuesAsString("differing_buckets")).containsExactly("1", "1");
        assertThat(proof.lazaret
                        .as("support")
                        .send("GET", Proof.path(report) + "/export", null)
                        .text())
                .contains("report,,,shop,UNEXPLAINED", "table,public.keyless,warehouse,,INCOMPLETE", ",\"'=1+1, ");

        JsonNode check = proof.awaitEnd(proof.ops().post(Proof.path(report) + "/healing", "{}"));

        assertThat(check.path("verdict").asString()).as("%s", check).isEqualTo("EQUAL");
    }

    @Test
    void anEndThatCannotBeReachedFailsItWithTheCause() {
        String allow = "alter database " + proof.warehouse.name() + " allow_connections ";
        proof.shop.sql(allow + false);
        JsonNode report;
        try {
            report = proof.reconcile();
        } finally {
            proof.shop.sql(allow + true);
        }

        assertThat(report.path("status").asString()).isEqualTo("FAILED");
        assertThat(report.path("cause").asString())
                .contains("The target warehouse", "not currently accepting connections");
        assertThat(report.hasNonNull("verdict") || report.hasNonNull("unexplained_count"))
                .isFalse();
        assertThat(proof.ops()
                        .send("POST", Proof.path(report) + "/healing", "{}")
                        .status())
                .isEqualTo(409);
        assertThat(proof.lazaret
                        .cli("reconcile", "--show", report.path("id").asString())
                        .exitCode())
                .isEqualTo(1);
    }

    @Test
    void aReadThatBlocksDdlGivesWayAndIsMadeAgain() {
        proof.shop.sql("""
                create schema aside;
                create table aside.delays as select 1 as id, 50 as seconds;
                create view aside.slow as select id from aside.delays, pg_sleep(seconds)""");
        var shape = new TableSchema(
                new TableName("aside", "slow"),
                1,
                List.of(new Column("id", "integer", "integer", false)),
                List.of("id"));
        try (var source = new SourceEnd(
                "shop", proof.lazaret.properties().source("shop"), new Pulse(() -> true, Duration.ofMinutes(1)))) {
            CompletableFuture<List<Image>> read =
                    CompletableFuture.supplyAsync(() -> source.side(new Subject(shape, null, new RowHash(0)))
                            .read(List.of(new Row(shape.key(), new String[] {"1"}))));
            proof.shop.awaitValue(
                    "select count(*) from pg_stat_activity where application_name = 'lazaret reconcile' and wait_event = 'PgSleep'",
                    "1");

            proof.shop.sql(
                    "set lock_timeout = '10s'; alter table aside.delays add note text; update aside.delays set seconds = 0");

            assertThat(read.join()).hasSize(1);
        }
    }

    @Test
    void badRequestsStartNothing() {
        assertThat(Stream.of(
                                "{}",
                                "{\"source\": \"nowhere\"}",
                                "{\"source\": \"shop\", \"tables\": [\"orders\"]}",
                                "{\"source\": \"shop\", \"tables\": [null]}")
                        .map(body -> proof.ops()
                                .send("POST", "/reconciliations", body)
                                .status()))
                .containsExactly(400, 404, 404, 404);
        assertThat(proof.lazaret
                        .as("support")
                        .send("POST", "/reconciliations", "{\"source\": \"shop\"}")
                        .status())
                .isEqualTo(403);
        assertThat(Stream.of(
                                "/reconciliations/999",
                                "/ledger?source=nowhere",
                                "/ledger?from=yesterday",
                                "/ledger?from=2001-01-01")
                        .map(path -> proof.ops().send("GET", path, null).status()))
                .containsExactly(404, 404, 400, 400);
    }

    @Test
    void theChecksumInJavaIsPostgresOwn() {
        var random = new Random(1);
        int[] letters = "ab \t\n\u000b\"\\(),é日😀".codePoints().toArray();
        var expected = new ArrayList<String>();
        var queries = new StringJoiner(" union all ");
        for (int length = 0; length < 60; length++) {
            var hash = new RowHash(length == 0 ? 0 : random.nextLong());
            String text = random.ints(length, 0, letters.length)
                    .mapToObj(i -> Character.toString(letters[i]))
                    .collect(joining());
            expected.add(Long.toString(hash.of(new Row(List.of("a", "b"), new String[] {text, null}))));
            queries.add("select hashtextextended(row(%s::text, null::text)::text, %d)"
                    .formatted(Sql.literal(text), hash.seed()));
        }

        assertThat(proof.shop.rows(queries.toString())).isEqualTo(expected);
    }
}
