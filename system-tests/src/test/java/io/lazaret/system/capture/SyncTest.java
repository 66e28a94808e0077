package io.lazaret.system.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Syncs in small, slow chunks, so that things can happen while they read. */
class SyncTest {
    private static final TestDatabase shop = TestPostgres.shared().database("shop");
    private static final TestDatabase warehouse = TestPostgres.shared().database("dw");

    @AutoClose
    private static TestLazaret lazaret;

    @BeforeAll
    static void start() {
        shop.sql("""
                create table stock (site text, sku int, note text, primary key (site, sku));
                insert into stock select 'site' || g % 7, g, md5(g::text) from generate_series(1, 6000) g;
                create table orders (id int primary key, total int);
                insert into orders select g, g from generate_series(1, 100) g;""");
        lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .settings("lazaret.sources.shop.sync: {chunk-size: 16KB, max-rate: 20MB}")
                .start();
    }

    @BeforeEach
    void settle() {
        lazaret.awaitLive("shop");
    }

    @Test
    void aKeyThatIsUpdatedDeletedAndRecreatedWhileItIsReadEndsEqual() {
        long id = startSync("public.stock");
        int round = 0;
        while (report(id).path("status").asString().equals("RUNNING")) {
            round++;
            shop.sql("""
                    update stock set note = 'round %1$d' where sku in (7, 3003, 5999);
                    delete from stock where sku in (14, 3010, %1$d * 20 + 1);
                    commit;
                    insert into stock values ('site0', 14, 'again %1$d'), ('site0', 3010, 'again %1$d')""".formatted(round));
        }

        assertThat(round).isGreaterThan(3);
        lazaret.awaitEqual("shop", warehouse);
    }

    @Test
    void aPausedSyncOutlivesARestartAndReadsEachRowOnceWhileANewTargetIsLoaded() {
        long id = startSync("public.stock");
        awaitSomeRows(id);
        lazaret.as("ops").post("/sources/shop/syncs/" + id + "/pause", Map.of());
        lazaret.awaitStatus("shop", "PAUSED");
        shop.sql("update orders set total = -1 where id = 99");
        warehouse.awaitValue("select total from shop_public.orders where id = 99", "-1");

        lazaret.restart();
        assertThat(report(id).path("percent").asInt()).isBetween(1, 99);
        CliResult resumed = lazaret.cli("sync", "shop", "--resume", Long.toString(id), "--wait");

        assertThat(resumed.out()).contains("DONE, 100%");
        assertThat(report(id).path("rows").asString()).isEqualTo(shop.value("select count(*) from stock"));

        TestDatabase second = TestPostgres.shared().database("second");
        lazaret.settings("lazaret.targets.second: " + second.yaml());
        lazaret.restart();
        lazaret.awaitEqual("shop", second);
    }

    @Test
    void aRewriteThatMovesRowsDuringASyncLosesNone() {
        long id = startSync("public.stock");
        awaitSomeRows(id);

        shop.sql("cluster stock using stock_pkey");

        await().until(() -> report(id).path("status").asString().equals("DONE"));
        lazaret.awaitEqual("shop", warehouse);
    }

    @Test
    void aCancelledSyncSweepsNothing() {
        long id = startSync("public.stock");
        awaitSomeRows(id);

        assertThat(lazaret.as("ops")
                        .post("/sources/shop/syncs/" + id + "/cancel", Map.of())
                        .path("status")
                        .asString())
                .isEqualTo("CANCELLED");

        shop.sql("update orders set total = total + 1 where id = 98");
        lazaret.awaitEqual("shop", warehouse);
    }

    @Test
    void aRangeSyncMendsItsRangeAndNothingElse() {
        warehouse.sql(
                "update shop_public.orders set total = 0 where id in (10, 50); delete from shop_public.orders where id = 11");

        CliResult sync = lazaret.cli("sync", "shop", "--table", "public.orders", "--from", "9", "--to", "20", "--wait");

        assertThat(sync.out()).contains("DONE, 100%, 12 rows");
        assertThat(
                        warehouse.value(
                                "select string_agg(total::text, ' ' order by id) from shop_public.orders where id in (10, 11, 50)"))
                .isEqualTo("10 11 0");
        assertThat(lazaret.cli("sync", "shop", "--table", "public.orders", "--from", "ten", "--to", "20")
                        .err())
                .contains("not values of id, which is integer");
        warehouse.sql("update shop_public.orders set total = 50 where id = 50");
    }

    @Test
    void aTransactionThatWroteBeforeItsTableWasPublishedIsWaitedFor() throws SQLException {
        shop.sql("create table late (id int not null); create unique index late_id on late (id)");
        Statuses.awaitTable(lazaret, "shop", "public.late", "REFUSED");
        shop.sql(
                "create schema hidden; alter table late replica identity using index late_id; alter table late set schema hidden");
        try (Connection writer = shop.connect();
                Statement statement = writer.createStatement()) {
            writer.setAutoCommit(false);
            statement.execute("alter table hidden.late set schema public; commit; begin; insert into late values (1)");
            shop.awaitValue("select count(*) from pg_publication_tables where tablename = 'late'", "1");
            // Another table's sync goes by meanwhile.
            long other = startSync("public.orders");
            await().until(() -> report(other).path("status").asString().equals("DONE"));
            Statuses.awaitTable(lazaret, "shop", "public.late", "SYNCING");
            writer.commit();
        }

        warehouse.awaitValue("select id from shop_public.late", "1");
    }

    private static long startSync(String table) {
        return lazaret.as("ops")
                .post("/sources/shop/syncs", Map.of("tables", List.of(table)))
                .path("id")
                .asLong();
    }

    private static void awaitSomeRows(long id) {
        await().pollInterval(Duration.ofMillis(10))
                .until(() -> report(id).path("rows").asLong() > 0);
    }

    private static JsonNode report(long id) {
        return lazaret.as("ops").get("/sources/shop/syncs/" + id);
    }
}
