package io.lazaret.system.bench;

import io.lazaret.platform.pg.Sql;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestLazaret;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The target has caught up when it has a row that was written less than a second ago. */
@Command(name = "catch-up", description = "Stop the target under live traffic, and time how it catches up.")
final class CatchUp implements Callable<Integer> {
    @Option(names = "--rate", description = "Rows of 1 KB a second.")
    private int rate = 10_000;

    @Option(names = "--outage", description = "Seconds for which the target is stopped.")
    private int outage = 90;

    @Override
    public Integer call() throws SQLException, InterruptedException {
        var rig = new Rig();
        rig.shop.sql(Shape.KILOBYTE.table());
        try (TestLazaret lazaret = rig.lazaret()) {
            Child process = lazaret.launch(Rig.launcher("1g"));
            Rig.awaitLive(lazaret, process);
            try (var traffic = new Traffic(rig.shop, rate, id -> {})) {
                Rig.patiently(process).until(() -> traffic.written() > 10L * rate);
                rig.targets.stop();
                Thread.sleep(Duration.ofSeconds(outage).toMillis());
                rig.targets.start();
                try (Connection target = rig.warehouse.connect()) {
                    catchUp(lazaret, process, traffic, target);
                }
            }
            rig.finishLoad(Shape.KILOBYTE, process);
        }
        return 0;
    }

    private void catchUp(TestLazaret lazaret, Child process, Traffic traffic, Connection target)
            throws SQLException, InterruptedException {
        long back = System.nanoTime();
        long first = newest(target);
        Rig.patiently(process).until(() -> newest(target) > first);
        long began = System.nanoTime();
        long behind = traffic.written() - first;
        Double promised = null;
        double promisedAt = 0;
        for (long left = behind; left > rate; left = traffic.written() - newest(target)) {
            if (promised == null && left < behind / 2) {
                promised = lazaret.as("ops")
                        .get("/overview")
                        .requiredAt("/flows/0/targets/0/catch_up_seconds")
                        .asDouble();
                promisedAt = secondsSince(began);
            }
            process.requireAlive();
            Thread.sleep(200);
        }
        double seconds = secondsSince(began);
        Rig.say(
                "Writing began again %.1f s after the target was back, %,d rows behind. It caught up in %.1f s, at %.1f times the live rate.",
                (began - back) / 1e9, behind, seconds, (newest(target) - first) / seconds / rate);
        Rig.say("Half way, the estimate was %.1f s, and it took %.1f s.", promised, seconds - promisedAt);
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }

    private static long newest(Connection target) throws SQLException {
        return Sql.query(target, "select max(id) from " + Orders.IN_WAREHOUSE, row -> row.getLong(1))
                .get(0);
    }
}
