package io.lazaret.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestLazaret;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** Encryption cannot be switched off, so the work that a drain gave it is done again by itself, on a cold JVM. */
@Command(
        name = "encryption",
        description = "Drain a backlog, and find the share of its CPU time that went into encryption.")
final class EncryptionCost implements Runnable {
    private static final int BAD_EVERY = 500;

    @Option(names = "--size", description = "Inserts in the backlog, of which 0.2%% are held.")
    private int size = 1_000_000;

    @Override
    public void run() {
        var rig = new Rig();
        rig.shop.sql(Orders.TABLE + ";" + Orders.insert(0, 0));
        try (TestLazaret lazaret = rig.lazaret()) {
            Rig.awaitLive(lazaret, lazaret.launch(Rig.launcher(Rig.USUAL_HEAP)));
            lazaret.stop();
            rig.shop.sql("do $$ begin set synchronous_commit = off; for b in 0..%d loop %s; commit; end loop; end $$"
                    .formatted(Math.max(1, size / 100) - 1, Orders.insert("b * 100 + 1", "b * 100 + 100")));
            rig.shop.sql("update orders set quantity = 0 where id > 0 and mod(id, %d) = 0".formatted(BAD_EVERY));
            rig.shop.sql(Orders.LAST_ROWS);

            rig.settle();
            Child process = lazaret.launch(Rig.launcher(Rig.USUAL_HEAP));
            rig.awaitSlot("active", process);
            Meter meter = rig.meter(lazaret, process);
            Rig.awaitTrue(rig.warehouse, Orders.lastRowsAreIn(Orders.IN_WAREHOUSE), process);
            Meter.Reading drain = meter.stop();
            lazaret.stop();
            report(drain, sizesOf(lazaret));
        }
    }

    private record Sizes(long held, long archiveBytes, int recordBytes) {}

    /** From another start, which does not wait a minute to write the last segment. */
    private Sizes sizesOf(TestLazaret lazaret) {
        lazaret.settings("lazaret.archive.segment-age: 1s");
        Child process = lazaret.launch(Rig.launcher(Rig.USUAL_HEAP));
        Rig.awaitLive(lazaret, process);
        JsonNode archived = Rig.patiently(process)
                .until(
                        () -> lazaret.as("ops").get("/archive").at("/sources/0"),
                        source -> source.path("records").asLong() >= size / 100 * 100L);
        long held = lazaret.as("ops").get("/quarantine?limit=1").path("total").asLong();
        assertThat(held).isEqualTo(size / 100 * 100 / BAD_EVERY);
        return new Sizes(held, archived.path("size_bytes").asLong(), (int)
                (archived.path("raw_bytes").asLong() / archived.path("records").asLong()));
    }

    private static void report(Meter.Reading drain, Sizes sizes) {
        double seconds = Double.parseDouble(
                Rig.runAsServed(Sealing.class, sizes.archiveBytes(), sizes.held(), sizes.recordBytes()));
        double all = drain.jvmCpu() + drain.databaseCpu();
        Rig.say("%nThe drain took %.1f s, and %.1f s of CPU in Lazaret and the databases.", drain.seconds(), all);
        Rig.say(
                "Sealing its %,d bytes of archive and %,d held records takes %.2f s of CPU: %.1f%%.",
                sizes.archiveBytes(), sizes.held(), seconds, 100 * seconds / all);
    }
}
