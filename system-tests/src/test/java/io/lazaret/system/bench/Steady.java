package io.lazaret.system.bench;

import io.lazaret.platform.pg.Sql;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestLazaret;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.DoubleStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The last row of each transaction is timed from its commit until a query of the target finds it. */
@Command(name = "steady", description = "Time rows of 1 KB from commit to query, at a fixed rate.")
final class Steady implements Callable<Integer> {
    private static final Duration LOOK_EVERY = Duration.ofMillis(25);

    @Option(names = "--rate", description = "Rows a second.")
    private int rate = 20_000;

    @Option(names = "--seconds", description = "How long to measure, after as long to warm up.")
    private int seconds = 30;

    private final Map<Long, Long> committedAt = new ConcurrentHashMap<>();

    @Override
    public Integer call() throws SQLException, InterruptedException {
        var rig = new Rig();
        rig.shop.sql(Shape.KILOBYTE.table());
        try (TestLazaret lazaret = rig.lazaret();
                Connection target = rig.warehouse.connect()) {
            Child process = lazaret.launch(Rig.launcher("1g"));
            Rig.awaitLive(lazaret, process);
            Sql.execute(target, "set enable_seqscan = off");
            try (var traffic = new Traffic(rig.shop, rate, id -> committedAt.put(id, System.nanoTime()))) {
                double[] cold = watch(target);
                Scrape before = Scrape.of(lazaret);
                long written = traffic.written();
                Meter meter = rig.meter(lazaret, process);
                double[] warm = watch(target);
                Meter.Reading reading = meter.stop();
                Rig.say(
                        "%,.0f rows of 1 KB a second, for %.2f cores in the JVM and %.2f in the databases",
                        (traffic.written() - written) / reading.seconds(),
                        reading.jvmCpu() / reading.seconds(),
                        reading.databaseCpu() / reading.seconds());
                report("Warming up", cold);
                report("Warm", warm);
                reportLegs(before, Scrape.of(lazaret));
            }
            rig.finishLoad(Shape.KILOBYTE, process);
        }
        return 0;
    }

    /** Sorted milliseconds. A row that has not arrived by the end counts with the time that it has waited. */
    private double[] watch(Connection target) throws SQLException, InterruptedException {
        var millis = DoubleStream.builder();
        long end = System.nanoTime() + Duration.ofSeconds(seconds).toNanos();
        while (System.nanoTime() < end) {
            Thread.sleep(LOOK_EVERY.toMillis());
            long[] awaited = committedAt.keySet().stream().mapToLong(id -> id).toArray();
            for (long id : Sql.query(
                    target,
                    "select id from %s where id = any (?)".formatted(Orders.IN_WAREHOUSE),
                    row -> row.getLong(1),
                    awaited)) {
                millis.add((System.nanoTime() - committedAt.remove(id)) / 1e6);
            }
        }
        committedAt.values().forEach(at -> millis.add((System.nanoTime() - at) / 1e6));
        return millis.build().sorted().toArray();
    }

    private static void report(String stretch, double[] millis) {
        Rig.say(
                "%-10s p50 %,.0f ms, p99 %,.0f ms, of %,d transactions",
                stretch, millis[millis.length / 2], millis[(int) (millis.length * 0.99)], millis.length);
    }

    private static void reportLegs(Scrape before, Scrape after) {
        for (String leg : List.of("capture", "stream", "staging", "curated")) {
            String label = "leg=\"%s\"".formatted(leg);
            double sum =
                    after.sum("lazaret_latency_seconds_sum", label) - before.sum("lazaret_latency_seconds_sum", label);
            double count = after.sum("lazaret_latency_seconds_count", label)
                    - before.sum("lazaret_latency_seconds_count", label);
            Rig.say("  %-8s %,.0f ms on average", leg, 1e3 * sum / count);
        }
    }
}
