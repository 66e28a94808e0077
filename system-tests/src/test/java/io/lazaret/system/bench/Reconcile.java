package io.lazaret.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.TestLazaret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The scan is timed as a plain query, with no rest and no buckets. The reconciliation is timed from request to verdict. */
@Command(
        name = "reconcile",
        description = "Reconcile one clean table in a 512 MB heap, against a checksum scan on each side.")
final class Reconcile implements Runnable {
    @Option(names = "--size", description = "Rows in the table.")
    private int size = 10_000_000;

    @Override
    public void run() {
        var rig = new Rig();
        rig.shop.sql(Orders.TABLE + ";" + Orders.insert(1, size));
        rig.shop.sql("vacuum analyze orders");
        long bytes = Orders.textBytes(rig.shop);
        try (TestLazaret lazaret = rig.lazaret()) {
            Child process = lazaret.launch(Rig.launcher("512m"));
            Rig.awaitLive(lazaret, process);
            rig.warehouse.sql("vacuum analyze " + Orders.IN_WAREHOUSE);
            rig.settle();

            long sentBefore = loopbackBytes();
            Meter meter = rig.meter(lazaret, process);
            RestClient ops = lazaret.as("ops");
            String path = "/reconciliations/"
                    + ops.post("/reconciliations", Map.of("source", "shop")).path("id");
            JsonNode report = Rig.patiently(process)
                    .pollInterval(Duration.ofMillis(250))
                    .until(
                            () -> ops.get(path),
                            now -> !now.path("status").asString().equals("RUNNING"));
            Meter.Reading reading = meter.stop();
            long sent = loopbackBytes() - sentBefore;
            assertThat(report.path("verdict").asString("")).as("%s", report).isEqualTo("EQUAL");

            var results = new Results("%,d rows, %,d MB of text".formatted(size, bytes / 1_000_000), size, "rows/s");
            results.add("Lazaret", reading);
            List.of(rig.shop, rig.warehouse)
                    .forEach(each -> each.sql(
                            "alter database %s set max_parallel_workers_per_gather = 0".formatted(each.name())));
            meter = rig.meter();
            Orders.requireEqual(rig.shop, rig.warehouse, Orders.IN_WAREHOUSE);
            results.add("One scan on each side", meter.stop());
            Rig.say(
                    "%nAll loopback traffic meanwhile: %,d bytes, %.2f%% of the table's text.",
                    sent, 100.0 * sent / bytes);
        }
    }

    private static long loopbackBytes() {
        try {
            return Long.parseLong(Files.readString(Path.of("/sys/class/net/lo/statistics/tx_bytes"))
                    .strip());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
