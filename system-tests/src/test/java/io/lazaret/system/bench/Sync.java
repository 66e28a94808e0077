package io.lazaret.system.bench;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.copy.PGCopyOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Each contender's time runs from the making of its slot until the whole table is readable in its target. */
@Command(name = "sync", description = "Load one table with Lazaret, Debezium's snapshot and a piped COPY.")
final class Sync implements Callable<Integer> {
    @Option(names = "--size", description = "Rows in the table.")
    private int size = 3_000_000;

    @Option(names = "--without-connect", description = "Leave out Kafka Connect, which takes longest.")
    private boolean withoutConnect;

    @Override
    public Integer call() throws SQLException {
        var rig = new Rig();
        rig.shop.sql(Orders.TABLE + ";" + Orders.insert(1, size));
        rig.shop.sql("vacuum analyze orders");
        double megabytes = Orders.textBytes(rig.shop) / 1e6;
        var results = new Results("%,d rows, %,.0f MB of text, rules on".formatted(size, megabytes), megabytes, "MB/s");
        results.add("Lazaret", sync(rig));
        if (!withoutConnect) {
            results.add(KafkaConnect.NAME, snapshot(rig));
        }
        results.add("Piped COPY", copy(rig));
        Rig.say("%nEach target equals the source.");
        return 0;
    }

    private static Meter.Reading sync(Rig rig) {
        rig.settle();
        try (TestLazaret lazaret = rig.lazaret()) {
            Child process = lazaret.launch(Rig.launcher(Rig.USUAL_HEAP));
            rig.awaitSlot("true", process);
            Meter meter = rig.meter(lazaret, process);
            Rig.awaitLive(lazaret, process);
            Meter.Reading reading = meter.stop();
            Orders.requireEqual(rig.shop, rig.warehouse, Orders.IN_WAREHOUSE);
            return reading;
        }
    }

    private Meter.Reading snapshot(Rig rig) {
        try (var connect = new KafkaConnect(rig, Shape.PLAIN)) {
            rig.settle();
            Child[] processes = connect.start();
            rig.awaitSlot("slot_name = '%s'".formatted(KafkaConnect.SLOT), processes);
            Meter meter = rig.meter(processes);
            Rig.awaitTrue(
                    connect.target,
                    "select (select max(id) from orders) = %1$d and (select count(*) from orders) = %1$d"
                            .formatted(size),
                    processes);
            Meter.Reading reading = meter.stop();
            Orders.requireEqual(rig.shop, connect.target, "orders");
            return reading;
        }
    }

    private static Meter.Reading copy(Rig rig) throws SQLException {
        TestDatabase target = rig.targets.database("copy");
        target.sql(Orders.TABLE);
        rig.settle();
        Meter meter = rig.meter();
        try (Connection from = rig.shop.connect();
                Connection to = target.connect()) {
            CopyOut rows = from.unwrap(PGConnection.class).getCopyAPI().copyOut("copy orders to stdout");
            try (var out = new PGCopyOutputStream(to.unwrap(PGConnection.class), "copy orders from stdin")) {
                for (byte[] row = rows.readFromCopy(); row != null; row = rows.readFromCopy()) {
                    out.write(row);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        Meter.Reading reading = meter.stop();
        Orders.requireEqual(rig.shop, target, "orders");
        return reading;
    }
}
