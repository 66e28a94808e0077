package io.lazaret.system.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One pgbench writes throughout. Stretches with a sync alternate with equally long ones without. */
@Command(
        name = "gentle",
        description = "Compare the source's write latency with and without a sync. Needs pgbench and taskset.")
final class Gentle implements Callable<Integer> {
    private static final int ACCOUNTS = 10_000;

    @Option(names = "--size", description = "Rows in the synced table.")
    private int size = 1_000_000;

    @Option(names = "--rounds", description = "Pairs of stretches.")
    private int rounds = 4;

    @Option(names = "--rate", description = "Write transactions a second.")
    private int rate = 200;

    private record Stretch(Instant from, Instant to) {
        boolean holds(Instant moment) {
            return moment.isAfter(from) && moment.isBefore(to);
        }
    }

    private record Write(Instant ended, long micros) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        var rig = new Rig();
        rig.shop.sql(Orders.TABLE + ";" + Orders.insert(1, size));
        rig.shop.sql(
                "create table accounts (id int primary key, balance bigint); insert into accounts select generate_series(1, %d), 0"
                        .formatted(ACCOUNTS));
        rig.shop.sql("vacuum analyze");
        // Whatever this process starts from here on inherits its cores.
        pin(ProcessHandle.current(), "1-" + (Runtime.getRuntime().availableProcessors() - 1), rig.targets.postmaster());
        pin(rig.sources.postmaster(), "0");
        List<Stretch> syncing = new ArrayList<>();
        List<Stretch> resting = new ArrayList<>();
        Path logs = Scratch.folder("pgbench");
        try (TestLazaret lazaret = rig.lazaret()) {
            Child process = lazaret.launch(Rig.launcher("1g"));
            Rig.awaitLive(lazaret, process);
            rig.settle();
            try (Child pgbench = pgbench(rig.shop, logs)) {
                for (int round = 0; round < rounds; round++) {
                    Instant began = Instant.now();
                    lazaret.as("ops").post("/sources/shop/syncs", Map.of("all", true));
                    Rig.awaitLive(lazaret, process);
                    Instant ended = Instant.now();
                    Thread.sleep(Duration.between(began, ended).toMillis());
                    syncing.add(new Stretch(began, ended));
                    resting.add(new Stretch(ended, Instant.now()));
                    pgbench.requireAlive();
                }
            }
            Orders.requireEqual(rig.shop, rig.warehouse, Orders.IN_WAREHOUSE);
        }
        report(writes(logs), resting, syncing, Orders.textBytes(rig.shop) / 1e6);
        return 0;
    }

    private static void pin(ProcessHandle process, String cores, ProcessHandle... more) {
        Stream.concat(Stream.of(process), Stream.of(more))
                .flatMap(parent -> Stream.concat(Stream.of(parent), parent.children()))
                .toList()
                .forEach(each -> {
                    var taskset = new Child(
                            List.of("taskset", "--all-tasks", "--pid", "--cpu-list", cores, Long.toString(each.pid())));
                    assertThat(taskset.awaitExit() == 0 || !each.isAlive())
                            .as(taskset::output)
                            .isTrue();
                });
    }

    /** It stands for the application, so it does not share a core with Lazaret. */
    private Child pgbench(TestDatabase shop, Path logs) {
        Path script = Scratch.write(
                Scratch.folder("script").resolve("write.sql"),
                "\\set id random(1, %d)%nupdate accounts set balance = balance + 1 where id = :id;%n"
                        .formatted(ACCOUNTS));
        return new Child(List.of(
                "env",
                "PGPASSWORD=" + shop.database().password(),
                "taskset",
                "--cpu-list",
                "0",
                "pgbench",
                "--no-vacuum",
                "--client=4",
                "--time=3600",
                "--rate=" + rate,
                "--file=" + script,
                "--log",
                "--log-prefix=" + logs.resolve("log"),
                "--host=" + Loopback.HOST,
                "--port=" + shop.server().port(),
                "--username=" + shop.database().username(),
                shop.name()));
    }

    /** A line is: client, number, latency, script, second and microsecond of the end, lag. The last may be cut off. */
    private static List<Write> writes(Path logs) throws IOException {
        try (Stream<Path> files = Files.list(logs)) {
            return Files.readAllLines(files.findFirst().orElseThrow()).stream()
                    .map(line -> line.split(" ", -1))
                    .filter(parts -> parts.length == 7)
                    .map(parts -> new Write(
                            Instant.ofEpochSecond(Long.parseLong(parts[4]), Long.parseLong(parts[5]) * 1_000),
                            Long.parseLong(parts[2])))
                    .toList();
        }
    }

    private void report(List<Write> writes, List<Stretch> resting, List<Stretch> syncing, double megabytes) {
        Rig.say("%n%d writes a second, %d syncs of %,d rows, the source on a core of its own%n", rate, rounds, size);
        Rig.say("%-16s %8s %8s %8s", "", "writes", "p50 ms", "p99 ms");
        double without = p99("Without a sync", writes, resting);
        double with = p99("During a sync", writes, syncing);
        double seconds = syncing.stream()
                        .mapToLong(
                                each -> Duration.between(each.from(), each.to()).toMillis())
                        .sum()
                / 1e3;
        Rig.say(
                "%nThe p99 changes by %+.1f%%, while the syncs run at %.1f MB/s.",
                100 * (with / without - 1), megabytes * rounds / seconds);
    }

    private static double p99(String label, List<Write> writes, List<Stretch> stretches) {
        double[] millis = writes.stream()
                .filter(write -> stretches.stream().anyMatch(stretch -> stretch.holds(write.ended())))
                .mapToDouble(write -> write.micros() / 1e3)
                .sorted()
                .toArray();
        double p99 = millis[(int) (millis.length * 0.99)];
        Rig.say("%-16s %,8d %8.2f %8.2f", label, millis.length, millis[millis.length / 2], p99);
        return p99;
    }
}
