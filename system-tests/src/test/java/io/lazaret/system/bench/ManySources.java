package io.lazaret.system.bench;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import java.util.ArrayList;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The time runs from the moment the first slot is held until every table has its last rows. */
@Command(name = "sources", description = "Drain one backlog that is spread over many sources and tables.")
final class ManySources implements Runnable {
    private static final int TABLES_A_SOURCE = 10;

    @Option(names = "--size", description = "Changes in all.")
    private int size = 2_000_000;

    @Option(names = "--sources", description = "Databases on the source server, with ten tables each.")
    private int count = 20;

    /** One schema of one source, which has the orders table. */
    private record Part(TestDatabase shop, String schema, String inWarehouse) {
        /** The source, in which plain names now mean this schema. */
        TestDatabase enter() {
            shop.sql("alter database %s set search_path = %s".formatted(shop.name(), schema));
            return shop;
        }
    }

    @Override
    public void run() {
        var rig = new Rig();
        var setup = TestLazaret.embedded()
                .target("warehouse", rig.warehouse)
                .contract("orders", Orders.CONTRACT.replace("shop.public", "shop*.*"));
        var parts = new ArrayList<Part>();
        for (int source = 0; source < count; source++) {
            TestDatabase shop = rig.sources.database("shop");
            setup.source("shop" + source, shop)
                    .settings("lazaret.sources.shop%d.tables: ['part*.*']".formatted(source));
            for (int table = 0; table < TABLES_A_SOURCE; table++) {
                shop.sql("create schema part" + table);
                var part = new Part(shop, "part" + table, "shop%d_part%d.orders".formatted(source, table));
                part.enter().sql(Orders.TABLE);
                parts.add(part);
            }
        }
        try (TestLazaret lazaret = setup.build()) {
            Child first = lazaret.launch(Rig.launcher("2g"));
            IntStream.range(0, count).forEach(source -> Rig.awaitLive(lazaret, "shop" + source, first));
            lazaret.stop();
            int changes = parts.stream()
                    .mapToInt(part -> Shape.PLAIN.writeBacklog(part.enter(), size / parts.size()))
                    .sum();
            rig.settle();
            Child process = lazaret.launch(Rig.launcher("2g"));
            rig.awaitSlot("active", process);
            Meter meter = rig.meter(lazaret, process);
            Rig.awaitTrue(
                    rig.warehouse,
                    parts.stream()
                            .map(part -> Orders.lastRowsAreIn(part.inWarehouse()))
                            .toList(),
                    process);
            Meter.Reading reading = meter.stop();
            parts.forEach(part -> Orders.requireEqual(part.enter(), rig.warehouse, part.inWarehouse()));
            new Results(
                            "%,d changes in %d tables of %d sources, rules on, 2 GB heap"
                                    .formatted(changes, parts.size(), count),
                            changes,
                            "changes/s")
                    .add("Lazaret", reading);
        }
    }
}
