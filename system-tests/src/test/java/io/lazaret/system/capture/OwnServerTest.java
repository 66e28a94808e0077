package io.lazaret.system.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What happens to a source's server as a whole: a crash, a failover, a standby that lags, a filling disk. */
class OwnServerTest {
    private static final String ORDERS = """
            create table orders (id int primary key, hits int, note text);
            alter table orders alter note set storage external;
            insert into orders values (1, 0, repeat('n', 9000))""";

    private final TestDatabase warehouse = TestPostgres.shared().database("dw");

    @Test
    void aSourceResumesWithoutASyncAfterACrashAndAfterAFailover() throws Exception {
        try (var primary = TestPostgres.start(Map.of())) {
            assumeTrue(primary.majorVersion() >= 17, "Standbys follow slots from PostgreSQL 17 on");
            TestDatabase shop = primary.database("shop");
            shop.sql(ORDERS);
            try (var standby = primary.standby(Map.of());
                    var lazaret = TestLazaret.builder()
                            .source("shop", shop)
                            .target("warehouse", warehouse)
                            .settings(
                                    "lazaret.sources.shop.url: 'jdbc:postgresql://127.0.0.1:%d,127.0.0.1:%d/%s?targetServerType=primary&hostRecheckSeconds=0'"
                                            .formatted(primary.port(), standby.port(), shop.name()))
                            .start()) {
                lazaret.awaitLive("shop");
                aRereadWaitsForACommitThatWaitsForItsStandby(shop);

                primary.crash();
                lazaret.awaitStatus("shop", "RETRYING");
                primary.start();
                shop.sql("insert into orders values (2, 0, 'after the crash')");
                lazaret.awaitEqual("shop", warehouse);

                TestDatabase successor = standby.existing(shop.name());
                await().ignoreExceptions().untilAsserted(() -> {
                    shop.sql("select pg_log_standby_snapshot()");
                    successor.sql("select pg_sync_replication_slots()");
                    assertThat(successor.value(
                                    "select count(*) from pg_replication_slots where synced and not temporary"))
                            .isEqualTo("1");
                });
                shop.sql("insert into orders values (3, 0, 'past the synchronized slot')");
                lazaret.awaitEqual("shop", warehouse);
                primary.stop();
                successor.sql("select pg_promote()");
                successor.sql("insert into orders values (4, 0, 'after the failover')");

                warehouse.awaitValue("select count(*) from shop_public.orders", "4");
                assertThat(lazaret.as("ops").get("/sources/shop/syncs").path("items"))
                        .hasSize(1);
            }
        }
    }

    /** The commit is in the log, and no query sees it, so a re-read at once would find the old row. */
    private void aRereadWaitsForACommitThatWaitsForItsStandby(TestDatabase shop) throws Exception {
        ServerSettingsTest.set(shop, "synchronous_standby_names", "absent");
        var update = CompletableFuture.runAsync(() -> shop.sql("update orders set hits = 1"));
        shop.awaitValue("select count(*) from pg_stat_activity where wait_event = 'SyncRep'", "1");
        shop.awaitValue(
                "select count(*) from pg_stat_replication where application_name = 'lazaret' and sent_lsn >= '%s'"
                        .formatted(shop.value("select pg_current_wal_flush_lsn()")),
                "1");
        ServerSettingsTest.set(shop, "synchronous_standby_names", "");
        update.get();

        warehouse.awaitValue("select hits from shop_public.orders", "1");
    }

    @Test
    void aSlotRaisesAnAlertAtHalfItsBudgetAndIsReleasedAtTheBudget() throws SQLException {
        try (var server = TestPostgres.start(Map.of())) {
            TestDatabase shop = server.database("shop");
            shop.sql(ORDERS);
            try (var lazaret = TestLazaret.builder()
                            .source("shop", shop)
                            .target("warehouse", warehouse)
                            .settings("lazaret.sources.shop.wal-budget: 20MB")
                            .start();
                    Connection stuck = shop.connect();
                    Statement statement = stuck.createStatement()) {
                lazaret.awaitLive("shop");
                statement.execute("begin; insert into orders values (2, 0, 'holds the log back')");
                String twelveMegabytes = "select pg_logical_emit_message(true, 'filler', repeat('x', 12000000))";

                shop.sql(twelveMegabytes);
                await().until(() -> Statuses.alerts(lazaret, "shop").contains("WAL_BUDGET"));
                assertThat(lazaret.awaitLive("shop")
                                .path("wal")
                                .path("retained_bytes")
                                .asLong())
                        .isGreaterThan(12_000_000);

                shop.sql(twelveMegabytes);
                assertThat(lazaret.awaitStatus("shop", "HALTED").path("cause").asString())
                        .contains("slot");
                assertThat(shop.rows("select slot_name from pg_replication_slots"))
                        .isEmpty();
                lazaret.store().awaitValue("select count(*) from audit_entry where action = 'SLOT_RELEASED'", "1");
            }
        }
    }
}
