package io.lazaret.system.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestLazaret;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "monitoring", description = "Measure an idle process, and a backlog with and without metrics.")
final class Monitoring implements Runnable {
    private static final Duration BETWEEN_SCRAPES = Duration.ofSeconds(15);

    @Option(names = "--size", description = "Changes in each backlog. With 0, only the idle process is measured.")
    private int size = 1_000_000;

    @Option(
            names = "--scrapes",
            description = "Scrapes of the idle process, 15 s apart, after one to settle. With 0, it is left out.")
    private int scrapes = 4;

    @Override
    public void run() {
        var rig = new Rig();
        rig.shop.sql(Orders.TABLE + ";" + Orders.insert(0, 0));
        try (TestLazaret lazaret = rig.lazaret()) {
            Child process = lazaret.launch(Rig.launcher(Rig.USUAL_HEAP));
            Rig.awaitLive(lazaret, process);
            if (scrapes > 0) {
                idle(rig, lazaret, process);
            }
            lazaret.stop();
            if (size > 0) {
                compare(rig, lazaret);
            }
        }
    }

    private void idle(Rig rig, TestLazaret lazaret, Child process) {
        scrapeAndWait(lazaret);
        Meter meter = rig.meter(lazaret, process);
        for (int i = 0; i < scrapes; i++) {
            scrapeAndWait(lazaret);
        }
        Meter.Reading reading = meter.stop();
        Rig.say(
                "Idle for %.0f s: the JVM with its broker took %.1f%% of a core, and the three databases %.1f%%.",
                reading.seconds(),
                100 * reading.jvmCpu() / reading.seconds(),
                100 * reading.databaseCpu() / reading.seconds());
    }

    private static void scrapeAndWait(TestLazaret lazaret) {
        assertThat(lazaret.as("support").getRoot("/actuator/prometheus").text()).contains("lazaret_records_total");
        await().pollDelay(BETWEEN_SCRAPES).until(() -> true);
    }

    /** Each backlog has a source and a target of its own, so that neither inherits the other's rows. */
    private void compare(Rig first, TestLazaret withMetrics) {
        int changes = Shape.PLAIN.writeBacklog(first.shop, size);
        var results = new Results("%,d changes, rules on".formatted(changes), changes, "changes/s");
        results.add("Lazaret", Backlog.drain(first, Shape.PLAIN, withMetrics, first.warehouse));

        var second = new Rig();
        second.shop.sql(Orders.TABLE + ";" + Orders.insert(0, 0));
        try (TestLazaret without = second.lazaret()) {
            without.settings("management.metrics.enable.all: false");
            Rig.awaitLive(without, without.launch(Rig.launcher(Rig.USUAL_HEAP)));
            without.stop();
            Shape.PLAIN.writeBacklog(second.shop, size);
            results.add("Without metrics", Backlog.drain(second, Shape.PLAIN, without, second.warehouse));
        }
    }
}
