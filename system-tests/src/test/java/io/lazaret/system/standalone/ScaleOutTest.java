package io.lazaret.system.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lazaret.platform.pg.Sql;
import io.lazaret.platform.pg.StalledSessions;
import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Replicas that come and go in good order. {@code ./lazaret drill} has those that are killed or frozen. */
class ScaleOutTest {
    private static final String HOLDERS =
            "select count(distinct holder), count(*) from lease where name like 'capture.%' and expires_at > now()";

    private final TestDatabase warehouse = TestPostgres.shared().database("warehouse");

    @Test
    void aNewReplicaTakesItsShareOfTheSourcesAndHandsItBackWhenItStops() {
        TestDatabase east = TestPostgres.shared().database("east");
        TestDatabase west = TestPostgres.shared().database("west");
        east.sql("create table t (id serial primary key)");
        west.sql("create table t (id serial primary key)");
        Service[] services = {Service.CAPTURE, Service.VALIDATION, Service.SINK, Service.API};
        try (var first = TestLazaret.builder()
                .source("east", east)
                .source("west", west)
                .target("warehouse", warehouse)
                .only(services)
                .start()) {
            first.store().awaitValue(HOLDERS, "1|2");

            try (TestLazaret second = first.replica(services)) {
                second.store().awaitValue(HOLDERS, "2|2");
                writeAndCompare(second, east, west);
            }

            first.store().awaitValue(HOLDERS, "1|2");
            writeAndCompare(first, east, west);
        }
    }

    private void writeAndCompare(TestLazaret lazaret, TestDatabase east, TestDatabase west) {
        east.sql("insert into t select from generate_series(1, 20)");
        west.sql("insert into t select from generate_series(1, 20)");
        lazaret.awaitEqual("east", warehouse);
        lazaret.awaitEqual("west", warehouse);
    }

    @Test
    void onlyASilentSessionOfLazaretsThatBlocksAnotherIsEnded() throws Exception {
        warehouse.sql("create table t as select generate_series(1, 3) as id");
        var waiters = Executors.newCachedThreadPool();
        try (Connection frozen = lock(warehouse.database().connect(), 1);
                Connection harmless = lock(warehouse.database().connect(), 2);
                Connection analyst = lock(warehouse.connect(), 3);
                Connection watch = warehouse.database().connect()) {
            Future<Connection> successor =
                    waiters.submit(() -> lock(warehouse.database().connect(), 1));
            Future<Connection> behindAnalyst =
                    waiters.submit(() -> lock(warehouse.database().connect(), 3));
            warehouse.awaitValue(
                    "select count(*) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'",
                    "2");

            StalledSessions.end(watch, Duration.ofHours(1));
            assertThat(frozen.isValid(5)).isTrue();

            await().until(() -> {
                StalledSessions.end(watch, Duration.ZERO);
                return successor.isDone();
            });
            assertThatThrownBy(frozen::commit).isInstanceOf(SQLException.class);
            harmless.commit();
            analyst.commit();
            successor.get().close();
            behindAnalyst.get().close();
        } finally {
            waiters.shutdownNow();
        }
    }

    private static Connection lock(Connection connection, int id) throws SQLException {
        connection.setAutoCommit(false);
        Sql.execute(connection, "select from public.t where id = ? for update", id);
        return connection;
    }
}
