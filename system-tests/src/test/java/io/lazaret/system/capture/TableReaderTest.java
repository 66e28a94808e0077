package io.lazaret.system.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lazaret.capture.read.TableReader;
import io.lazaret.platform.pg.Sql;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TableReaderTest {
    private static final List<String> COLUMNS = List.of("id", "body");

    private final TestDatabase shop = TestPostgres.shared().database("shop");

    @AutoClose
    private final TableReader reader = new TableReader(shop.database());

    @BeforeEach
    void fill() {
        shop.sql("create table files as select g as id, repeat('x', 1000) as body from generate_series(1, 100) g");
    }

    @Test
    void aSlowReadGivesWayToDdlThatWaitsForIt() throws Exception {
        assertThat(reader.lock("public.files")).isTrue();
        var read = new FutureTask<>(
                () -> reader.read("public.files", COLUMNS, "pg_sleep(20) is not null", Long.MAX_VALUE));
        new Thread(read).start();
        shop.awaitValue(
                "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'",
                "1");
        var ddl = CompletableFuture.runAsync(() -> shop.sql("alter table files add note text"));

        try (Connection watch = shop.connect()) {
            await().until(() -> {
                reader.giveWay(TableReader.blockingPids(watch));
                return ddl.isDone();
            });
        }

        assertThat(read.get()).isInstanceOf(TableReader.TooMuch.class);
        assertThat(ddl).isCompleted();
    }

    @Test
    void aReadPastItsBufferIsGivenUpAndTheNextOneWorks() throws SQLException {
        assertThat(reader.read("public.files", COLUMNS, "true", 5000)).isInstanceOf(TableReader.TooMuch.class);

        var rows = (TableReader.Rows) reader.read("public.files", COLUMNS, "id = 7", 10);

        assertThat(rows.lines().get(0).row(COLUMNS).value("body")).hasSize(1000);
    }

    @Test
    void aPolicyFailsTheReadAndHidesNoRow() throws SQLException {
        shop.sql("alter table files enable row level security");
        Sql.execute(reader.connection(), "set role pg_read_all_data");

        assertThatThrownBy(() -> reader.read("public.files", COLUMNS, "true", Long.MAX_VALUE))
                .hasMessageContaining("row-level security");
    }
}
