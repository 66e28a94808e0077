package io.lazaret.system.bench;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** Each drain runs from the moment the slot is held, and the replay from its request, until the last rows are in the target. */
@Command(
        name = "archive",
        description = "Drain one backlog with and without the archive, and then replay it from there.")
final class ArchiveCost implements Runnable {
    @Option(names = "--size", description = "Inserts in the backlog, 100 a transaction.")
    private int size = 1_000_000;

    @Override
    public void run() {
        var rig = new Rig();
        rig.shop.sql(Orders.TABLE + ";" + Orders.insert(0, 0));
        TestDatabase other = rig.targets.database("other");
        try (TestLazaret with = rig.lazaret();
                TestLazaret without = rig.lazaret()) {
            without.settings("lazaret: {archive.enabled: false, targets.warehouse: %s}".formatted(other.yaml()));
            for (TestLazaret lazaret : List.of(with, without)) {
                Rig.awaitLive(lazaret, lazaret.launch(Rig.launcher(Rig.USUAL_HEAP)));
                lazaret.stop();
            }
            int transactions = Math.max(1, size / 100);
            rig.shop.sql("do $$ begin set synchronous_commit = off; for b in 0..%d loop %s; commit; end loop; end $$"
                    .formatted(transactions - 1, Orders.insert("b * 100 + 1", "b * 100 + 100")));
            rig.shop.sql(Orders.LAST_ROWS);

            Meter.Reading plain = drain(rig, without, launch(rig, without), other);
            without.stop();
            Child process = launch(rig, with);
            var results =
                    new Results("%,d changes, rules on".formatted(transactions * 100), transactions * 100, "changes/s");
            results.add("With the archive", drain(rig, with, process, rig.warehouse));
            results.add("Without it", plain);
            results.add("Replay from it", replay(rig, with, process));
            JsonNode kept = with.as("ops").get("/archive").at("/sources/0");
            Rig.say(
                    "%nEach target equals the source. The archive takes %.0f bytes a change, of %.0f in the raw topic's format.",
                    kept.path("size_bytes").asDouble() / kept.path("records").asLong(),
                    kept.path("raw_bytes").asDouble() / kept.path("records").asLong());
        }
    }

    private static Child launch(Rig rig, TestLazaret lazaret) {
        rig.settle();
        Child process = lazaret.launch(Rig.launcher(Rig.USUAL_HEAP));
        rig.awaitSlot("active and slot_name = '%s_shop'".formatted(lazaret.name()), process);
        return process;
    }

    private static Meter.Reading drain(Rig rig, TestLazaret lazaret, Child process, TestDatabase target) {
        return finish(rig, rig.meter(lazaret, process), process, target);
    }

    /** The table is emptied first, so that the replay has as much to write as the drain had. */
    private static Meter.Reading replay(Rig rig, TestLazaret lazaret, Child process) {
        Rig.awaitLive(lazaret, process);
        rig.warehouse.sql("truncate " + Orders.IN_WAREHOUSE);
        rig.settle();
        Meter meter = rig.meter(lazaret, process);
        lazaret.as("ops").post("/replays", Map.of("kind", "archive", "source", "shop"));
        return finish(rig, meter, process, rig.warehouse);
    }

    private static Meter.Reading finish(Rig rig, Meter meter, Child process, TestDatabase target) {
        Rig.awaitTrue(target, Orders.lastRowsAreIn(Orders.IN_WAREHOUSE), process);
        Meter.Reading reading = meter.stop();
        Orders.requireEqual(rig.shop, target, Orders.IN_WAREHOUSE);
        return reading;
    }
}
