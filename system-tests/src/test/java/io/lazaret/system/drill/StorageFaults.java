package io.lazaret.system.drill;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.standalone.embedded.PostgresPrograms;
import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestPostgres;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What befalls the store, the target and the archive. */
final class StorageFaults {
    private static final int LOST_ACKNOWLEDGEMENTS = 6;

    private StorageFaults() {}

    static String crashStore(Scene scene) {
        crash(scene.site().store().server());
        return "The store crashed and recovered.";
    }

    static String crashTarget(Scene scene) {
        crash(scene.site().warehouse().server());
        return "The target crashed and recovered.";
    }

    private static void crash(TestPostgres server) {
        server.crash();
        server.start();
    }

    static String loseAcknowledgements(Scene scene) {
        Relay relay = scene.site().targetRelay();
        relay.loseCommitReplies(LOST_ACKNOWLEDGEMENTS);
        Site.await("the target to commit").until(relay::hasLostThem);
        return "The target committed %d writes whose answers never came.".formatted(LOST_ACKNOWLEDGEMENTS);
    }

    /** G5: the changes pile up in Kafka, and the source keeps no log for them. */
    static String targetOutage(Scene scene) throws InterruptedException {
        Site site = scene.site();
        site.warehouse().server().stop();
        site.awaitStatus("shop", "RETRYING");
        Thread.sleep(scene.longOutage().toMillis());
        TestDatabase shop = site.source("shop");
        String released = "select bool_and(confirmed_flush_lsn >= '%s') from pg_replication_slots"
                .formatted(shop.value("select pg_current_wal_lsn()"));
        Site.await("G5: the slots to move on without the target").until(() -> "t".equals(shop.value(released)));
        site.warehouse().server().start();
        Duration catchUp = Site.time(() -> site.awaitBeacons(Site.SOURCES));
        return "The target was away for over %d s while the slots moved on, and caught up in %d s."
                .formatted(scene.longOutage().toSeconds(), catchUp.toSeconds());
    }

    static String fullTargetDisk(Scene scene) {
        Site site = scene.site();
        TestPostgres target = site.warehouse().server();
        ProcessHandle postmaster = target.postmaster();
        Stream.concat(Stream.of(postmaster), postmaster.children()).forEach(process -> limitFileSize(process, "0"));
        site.awaitStatus("shop", "RETRYING");
        Site.await("the target to give up").until(() -> !postmaster.isAlive());
        target.start();
        return "No file of the target could be written, until it was started again.";
    }

    static String fullArchiveDisk(Scene scene) {
        Site site = scene.site();
        List<Replica> archivers = site.replicasOf(Service.REPLAY);
        archivers.forEach(replica -> limitFileSize(replica.handle(), "0"));
        Site.await("the archive to report its outage")
                .until(() -> !site.store()
                        .rows("select 1 from obstacle where component = 'archive'")
                        .isEmpty());
        site.awaitBeacons(Site.SOURCES);
        archivers.forEach(replica -> limitFileSize(replica.handle(), "unlimited"));
        return "No segment of the archive could be written for a while, and changes flowed all the same.";
    }

    /** Writes then fail as they do on a full disk, which takes neither root nor the machine's own disk. */
    private static void limitFileSize(ProcessHandle process, String bytes) {
        var limit = new Child(
                Child.with(asOwnerOf(process), "prlimit", "--pid=" + process.pid(), "--fsize=" + bytes + ":"));
        assertThat(limit.awaitExit() == 0 || !process.isAlive())
                .as("prlimit: %s", limit.output())
                .isTrue();
    }

    /** Only a process's own account may lower its limits, and root runs PostgreSQL under another. */
    private static List<String> asOwnerOf(ProcessHandle process) {
        return process.info().user().equals(ProcessHandle.current().info().user())
                ? List.of()
                : PostgresPrograms.accountPrefix();
    }
}
