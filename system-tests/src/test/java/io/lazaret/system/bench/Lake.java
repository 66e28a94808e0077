package io.lazaret.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLake;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.lake.Reconcile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.expressions.Expressions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Timed as {@link Backlog} and {@link Sync} are, so the wait for the last commit counts. */
@Command(name = "lake", description = "Drain a backlog into an Iceberg table, and load another one by a first sync.")
final class Lake implements Runnable {
    @Option(names = "--size", description = "Changes in the backlog. With 0, it is left out.")
    private int size = 2_000_000;

    @Option(names = "--rows", description = "Rows in the table that is loaded. With 0, it is left out.")
    private int rows = 3_000_000;

    @Override
    public void run() {
        if (size > 0) {
            try (var rig = new Rig()) {
                drain(rig);
            }
        }
        if (rows > 0) {
            try (var rig = new Rig()) {
                sync(rig);
            }
        }
    }

    private void drain(Rig rig) {
        rig.shop.sql(Orders.TABLE + ";" + Orders.insert(0, 0));
        Path folder = Scratch.folder("lake");
        try (TestLazaret lazaret = lazaret(rig, folder)) {
            Rig.awaitLive(lazaret, lazaret.launch(Rig.launcher("1g")));
            lazaret.stop();
            int changes = Shape.PLAIN.writeBacklog(rig.shop, size);
            rig.settle();
            try (var lake = TestLake.in(rig.warehouse.database(), folder)) {
                Child process = lazaret.launch(Rig.launcher("1g"));
                rig.awaitSlot("active", process);
                Meter meter = rig.meter(process);
                Rig.patiently(process).pollInterval(Duration.ofMillis(500)).until(() -> lastRowsIn(lake) == 64);
                new Results("%,d changes, rules on, 1 GB heap".formatted(changes), changes, "changes/s")
                        .add("Lazaret", meter.stop());
            }
            requireEqual(lazaret);
        }
    }

    private void sync(Rig rig) {
        rig.shop.sql(Orders.TABLE + ";" + Orders.insert(1, rows));
        rig.shop.sql("vacuum analyze orders");
        rig.settle();
        try (TestLazaret lazaret = lazaret(rig, Scratch.folder("lake"))) {
            Child process = lazaret.launch(Rig.launcher("1g"));
            rig.awaitSlot("true", process);
            Meter meter = rig.meter(process);
            Rig.awaitLive(lazaret, process);
            new Results("A first sync of %,d rows, rules on, 1 GB heap".formatted(rows), rows, "rows/s")
                    .add("Lazaret", meter.stop());
            requireEqual(lazaret);
        }
    }

    /** The store, and so the catalog, is on the targets' server, where the benchmark can read it. */
    private static TestLazaret lazaret(Rig rig, Path folder) {
        TestDatabase store = rig.warehouse;
        return TestLazaret.embedded()
                .source("shop", rig.shop)
                .contract("orders", Orders.CONTRACT)
                .settings("spring.datasource: " + store.yaml())
                .settings("lazaret.targets.lake.iceberg.warehouse: '%s'".formatted(folder))
                .build();
    }

    private static int lastRowsIn(TestLake lake) throws IOException {
        try (var found = IcebergGenerics.read(lake.table(Orders.IN_WAREHOUSE))
                .select("id")
                .where(Expressions.lessThan("id", 0))
                .build()) {
            return Iterables.size(found);
        }
    }

    private static void requireEqual(TestLazaret lazaret) {
        assertThat(Reconcile.of(lazaret).path("unexplained_count").asInt(-1)).isZero();
        Rig.say("Reconciliation finds the table equal to the source.");
    }
}
