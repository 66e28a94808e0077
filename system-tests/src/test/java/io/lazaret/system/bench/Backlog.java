package io.lazaret.system.bench;

import io.lazaret.platform.pg.Database;
import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Each contender's time runs from the moment it holds its slot until the last rows are readable in its target. */
@Command(
        name = "backlog",
        description = "Drain one backlog with Lazaret, Kafka Connect and PostgreSQL's own replication.")
final class Backlog implements Runnable {
    @Option(names = "--size", description = "Changes in the backlog.")
    private int size = 1_000_000;

    @Option(names = "--without-connect", description = "Leave out Kafka Connect, which takes longest.")
    private boolean withoutConnect;

    @Option(names = "--atomic", description = "Also drain it with a Lazaret that publishes whole transactions.")
    private boolean withAtomic;

    @Option(names = "--shape", description = "The table and its changes: ${COMPLETION-CANDIDATES}.")
    private Shape shape = Shape.PLAIN;

    @Option(names = "--runs", description = "Rounds of all contenders, each on new servers, to take the median of.")
    private int runs = 1;

    @Override
    public void run() {
        var rounds = new ArrayList<Results>();
        for (int i = 0; i < runs; i++) {
            try (var rig = new Rig()) {
                rounds.add(round(rig));
            }
        }
        if (runs > 1) {
            Results.printMedians(rounds);
        }
    }

    private Results round(Rig rig) {
        rig.shop.sql(shape.table() + ";" + shape.insert(0, 0));
        TestDatabase whole = rig.targets.database("whole");
        try (TestLazaret lazaret = rig.lazaret();
                TestLazaret atomic = withAtomic ? rig.atomicLazaret(whole) : null;
                KafkaConnect connect = withoutConnect ? null : new KafkaConnect(rig, shape)) {
            Rig.say("Giving each contender its slot, then writing the backlog.");
            Rig.awaitLive(lazaret, lazaret.launch(Rig.launcher(Rig.USUAL_HEAP)));
            lazaret.stop();
            if (atomic != null) {
                Rig.awaitLive(atomic, atomic.launch(Rig.launcher(Rig.USUAL_HEAP)));
                atomic.stop();
            }
            if (connect != null) {
                Rig.awaitTrue(connect.target, "select count(*) = 1 from orders", connect.start());
                connect.stop();
            }
            rig.shop.sql("create publication native for table orders");
            rig.shop.sql("select pg_create_logical_replication_slot('native', 'pgoutput')");
            int changes = shape.writeBacklog(rig.shop, size);

            var results = new Results("%,d changes, rules on".formatted(changes), changes, "changes/s");
            results.add("Lazaret", drain(rig, shape, lazaret, rig.warehouse));
            long inKafka = bytesOfLogs(lazaret.dataDir().resolve("kafka"));
            if (atomic != null) {
                results.add("Lazaret, atomic", drain(rig, shape, atomic, whole));
            }
            if (connect != null) {
                results.add(KafkaConnect.NAME, drain(rig, connect));
            }
            results.add("Native replication", drainNatively(rig));
            Rig.say(
                    "%nEach target equals the source. A change takes %d bytes in Lazaret's two topics.",
                    inKafka / changes);
            return results;
        }
    }

    private static long bytesOfLogs(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".log"))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Meter.Reading drain(Rig rig, Shape shape, TestLazaret lazaret, TestDatabase target) {
        rig.settle();
        Child process = lazaret.launch(Rig.launcher(Rig.USUAL_HEAP));
        rig.awaitSlot("active", process);
        Meter.Reading reading = finish(rig, shape, rig.meter(lazaret, process), target, Orders.IN_WAREHOUSE, process);
        lazaret.stop();
        return reading;
    }

    private Meter.Reading drain(Rig rig, KafkaConnect connect) {
        String noRowTooMany =
                "select count(*) = %s from orders".formatted(rig.shop.value("select count(*) from orders"));
        rig.settle();
        Child[] processes = connect.start();
        rig.awaitSlot("active and slot_name = '%s'".formatted(KafkaConnect.SLOT), processes);
        Meter meter = rig.meter(processes);
        // Its sink commits a batch's deletes after its inserts.
        Rig.awaitTrue(connect.target, List.of(shape.lastRowsAreIn("orders"), noRowTooMany), processes);
        Meter.Reading reading = finish(rig, shape, meter, connect.target, "orders", processes);
        connect.close();
        return reading;
    }

    private Meter.Reading drainNatively(Rig rig) {
        TestDatabase replica = rig.targets.database("replica");
        replica.sql(shape.table() + ";" + shape.insert(0, 0));
        rig.settle();
        Database source = rig.shop.database();
        replica.sql("""
                create subscription native connection 'host=%s port=%d dbname=%s user=%s password=%s'
                publication native with (create_slot = false, copy_data = false)""".formatted(
                        Loopback.HOST, rig.sources.port(), rig.shop.name(), source.username(), source.password()));
        rig.awaitSlot("active and slot_name = 'native'");
        return finish(rig, shape, rig.meter(), replica, "orders");
    }

    private static Meter.Reading finish(
            Rig rig, Shape shape, Meter meter, TestDatabase target, String table, Child... processes) {
        Rig.awaitTrue(target, shape.lastRowsAreIn(table), processes);
        Meter.Reading reading = meter.stop();
        shape.requireEqual(rig.shop, target, table);
        return reading;
    }
}
