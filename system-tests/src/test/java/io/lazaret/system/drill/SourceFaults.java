package io.lazaret.system.drill;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestPostgres;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** What befalls the sources' server. */
final class SourceFaults {
    private SourceFaults() {}

    static String crash(Scene scene) {
        scene.traffic().whileSourceIsDown(() -> {
            scene.site().sources().crash();
            scene.site().sources().start();
        });
        return "The sources' server crashed and recovered.";
    }

    /** G4: the source stops and says why, and the other goes on. */
    static String loseSlot(Scene scene) {
        Site site = scene.site();
        TestDatabase shop = site.source("shop");
        scene.traffic().whileSyncing(() -> {
            Site.await("the slot to be dropped").untilAsserted(() -> shop.sql("""
                    select pg_terminate_backend(active_pid, 1000) from pg_replication_slots where slot_name = '%1$s_shop';
                    select pg_drop_replication_slot('%1$s_shop')""".formatted(Site.NAME)));
            assertThat(site.awaitStatus("shop", "HALTED").path("cause").asString())
                    .as("G4: the cause")
                    .contains("slot");

            long unseen = site.lightBeacon("shop");
            site.awaitBeacons(List.of("bank"));
            assertThat(site.beaconInTarget("shop"))
                    .as("G4: what arrives from a halted source")
                    .isLessThan(unseen);

            site.post("ops", "/sources/shop/syncs", Map.of("all", true));
        });
        return "The shop's slot was dropped. It halted while the bank flowed, and a sync closed the gap.";
    }

    /** The standby has the slots as they were when it was copied, as one that follows them would. */
    static String failover(Scene scene) {
        Site site = scene.site();
        TestPostgres primary = site.sources();
        var standby = new TestPostgres[1];
        scene.traffic().whileSourceIsDown(() -> standby[0] = primary.standby(Map.of()));
        primary.existing("postgres").sql("alter system set synchronized_standby_slots = 'standby'");
        primary.existing("postgres").sql("select pg_reload_conf()");
        site.awaitBeacons(Site.SOURCES);

        scene.traffic().whileSourceIsDown(() -> {
            primary.crash();
            standby[0].existing("postgres").sql("select pg_promote(); select pg_drop_replication_slot('standby')");
            site.failOverTo(standby[0]);
        });
        return "The sources' server crashed, and its standby took its address.";
    }

    static String breakSchema(Scene scene) {
        Site site = scene.site();
        TestDatabase shop = site.source("shop");
        String old = shop.value("select attname from pg_attribute where attrelid = 'gadgets'::regclass and attnum = 3");
        String renamed = "label_" + scene.dice().nextInt(1_000_000_000);
        scene.traffic().whileSyncing(() -> {
            shop.sql("alter table gadgets rename %s to %s".formatted(old, renamed));
            JsonNode change = Site.await("the change to wait for a decision, with records held")
                    .until(
                            () -> site.get("/schema-changes?status=PENDING").at("/items/0"),
                            pending -> pending.path("group_id").isNumber());
            site.awaitBeacons(Site.SOURCES);

            String path = "/schema-changes/" + change.path("id");
            site.post(
                    "approver",
                    path + "/approval",
                    Map.of(
                            "choice",
                            "MIGRATE",
                            "columns",
                            List.of(Map.of("name", old, "choice", "RENAME", "to", renamed)),
                            "reason",
                            "drill"));
            Site.await("the migration to be done")
                    .until(() -> site.get(path).path("status").asString().equals("DONE"));
        });
        return "A column was renamed. Its table was held while the others flowed, and one approval migrated it.";
    }
}
