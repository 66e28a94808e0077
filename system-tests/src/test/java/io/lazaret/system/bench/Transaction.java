package io.lazaret.system.bench;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestLazaret;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "transaction", description = "Pass one large transaction in a 512 MB heap, timed from its commit.")
final class Transaction implements Runnable {
    @Option(names = "--size", description = "Rows in the transaction.")
    private int size = 5_000_000;

    @Option(names = "--atomic", description = "Stage it in the target, and publish it in one commit.")
    private boolean atomic;

    @Override
    public void run() {
        var rig = new Rig();
        rig.shop.sql(Orders.TABLE);
        try (TestLazaret lazaret = atomic ? rig.atomicLazaret(rig.warehouse) : rig.lazaret()) {
            Child process = lazaret.launch(Rig.launcher("512m"));
            Rig.awaitLive(lazaret, process);
            rig.shop.sql(Orders.insert(1, size) + ";" + Orders.LAST_ROWS);
            Meter meter = rig.meter(lazaret, process);
            Rig.awaitTrue(rig.warehouse, Orders.lastRowsAreIn(Orders.IN_WAREHOUSE), process);
            Meter.Reading reading = meter.stop();
            Orders.requireEqual(rig.shop, rig.warehouse, Orders.IN_WAREHOUSE);
            new Results("One transaction of %,d rows, 512 MB heap".formatted(size), size, "rows/s")
                    .add("Lazaret", reading);
        }
    }
}
