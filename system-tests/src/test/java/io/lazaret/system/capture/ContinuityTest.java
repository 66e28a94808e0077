package io.lazaret.system.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each way for a source to lose its place, side by side with one that keeps it. */
class ContinuityTest {
    private static final String ORDERS =
            "create table orders (id int primary key); insert into orders select generate_series(1, 20)";
    private static final List<String> BROKEN = List.of("dropped", "recreated", "unpublished", "restored");
    private static final Map<String, TestDatabase> sources = new HashMap<>();
    private static final TestDatabase warehouse = TestPostgres.shared().database("dw");

    @AutoClose
    private static TestLazaret lazaret;

    @BeforeAll
    static void breakSourcesWhileStopped() {
        var builder = TestLazaret.builder().target("warehouse", warehouse);
        for (String name :
                Stream.concat(BROKEN.stream(), Stream.of("sound", "leaving")).toList()) {
            sources.put(name, TestPostgres.shared().database(name));
            sources.get(name).sql(ORDERS);
            builder.source(name, sources.get(name));
        }
        lazaret = builder.start();
        sources.keySet().forEach(lazaret::awaitLive);
        lazaret.stop();

        sources.values().forEach(source -> source.sql("delete from orders where id <= 10"));
        sources.values()
                .forEach(source -> source.awaitValue(
                        "select count(*) from pg_replication_slots where active and database = current_database()",
                        "0"));
        sources.get("dropped").sql("select pg_drop_replication_slot('%s')".formatted(slot("dropped")));
        sources.get("recreated")
                .sql(
                        "select pg_drop_replication_slot('%1$s'); select pg_create_logical_replication_slot('%1$s', 'pgoutput')"
                                .formatted(slot("recreated")));
        sources.get("unpublished")
                .sql("drop publication %1$s; create publication %1$s for table orders with (publish_via_partition_root)"
                        .formatted(slot("unpublished")));
        // What a store restored from a backup says.
        lazaret.store().sql("update source_state set lsn = lsn - 100000 where source = 'restored'");
        sources.values().forEach(source -> source.sql("insert into orders values (500)"));
        lazaret.start();
    }

    @Test
    void aSourceWithAGapHaltsAndAFullSyncClosesIt() {
        for (String name : BROKEN) {
            assertThat(lazaret.awaitStatus(name, "HALTED").path("cause").asString())
                    .contains("Every change up to", "lazaret sync " + name + " --all");
            assertThat(warehouse.value("select count(*), max(id) from %s_public.orders".formatted(name)))
                    .isEqualTo("20|20");
            assertThat(Statuses.alerts(lazaret, name)).containsExactly("SOURCE_HALTED");
            assertThat(lazaret.as("ops")
                            .send("POST", "/sources/" + name + "/syncs", Map.of("tables", List.of("public.orders")))
                            .status())
                    .isEqualTo(409);
        }
        assertThat(lazaret.cli("status").exitCode()).isEqualTo(1);

        BROKEN.forEach(name -> lazaret.as("ops").post("/sources/" + name + "/syncs", Map.of("all", true)));

        for (String name : BROKEN) {
            lazaret.awaitLive(name);
            lazaret.awaitEqual(name, warehouse);
            assertThat(Statuses.alerts(lazaret, name)).isEmpty();
        }
    }

    @Test
    void aSoundSourceResumesWithoutASync() {
        lazaret.awaitEqual("sound", warehouse);

        assertThat(lazaret.as("ops").get("/sources/sound/syncs").path("items")).hasSize(1);
    }

    @Test
    void aPausedOrIdleSourceKeepsItsChangesInKafkaAndNotInItsLog() {
        TestDatabase sound = sources.get("sound");
        lazaret.awaitEqual("sound", warehouse);
        assertThat(lazaret.cli("source", "pause", "sound", "--reason", "month end")
                        .out())
                .contains("PAUSED", "month end");
        sound.sql("insert into orders values (600)");
        warehouse.sql("create table elsewhere as select generate_series(1, 1000)");
        String written = sound.value("select pg_current_wal_insert_lsn()");

        sound.awaitValue(
                "select confirmed_flush_lsn >= '%s' from pg_replication_slots where slot_name = '%s'"
                        .formatted(written, slot("sound")),
                "t");

        lazaret.cli("source", "resume", "sound");
        lazaret.awaitEqual("sound", warehouse);
    }

    @Test
    void aRetiredSourceDrainsAndLeavesNothingBehind() {
        TestDatabase leaving = sources.get("leaving");
        leaving.sql("insert into orders values (700)");

        lazaret.cli("source", "retire", "leaving");

        lazaret.awaitStatus("leaving", "RETIRED");
        lazaret.awaitEqual("leaving", warehouse);
        assertThat(
                        leaving.rows(
                                "select slot_name from pg_replication_slots where database = current_database() union all select pubname from pg_publication"))
                .isEmpty();
    }

    private static String slot(String source) {
        return lazaret.name() + "_" + source;
    }
}
