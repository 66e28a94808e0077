package io.lazaret.system.bench;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "soak", description = "Update rows at a fixed rate, and print what the process holds on to.")
final class Soak implements Callable<Integer> {
    private static final int ROWS = 200_000;
    private static final int LOOKS = 10;
    private static final String UPDATE =
            "update orders set amount = amount + 1 where id between 1 + mod(? - 1, %1$d) and 1 + mod(? - 1, %1$d)"
                    .formatted(ROWS);

    @Option(names = "--rate", description = "Changes a second.")
    private int rate = 10_000;

    @Option(names = "--minutes", description = "How long.")
    private int minutes = 30;

    @Override
    public Integer call() throws SQLException, InterruptedException {
        var rig = new Rig();
        rig.shop.sql(Orders.TABLE + ";" + Orders.insert(1, ROWS));
        TestDatabase store = rig.targets.database("store");
        try (TestLazaret lazaret = rig.lazaret()) {
            lazaret.settings("spring.datasource: " + store.yaml());
            Child process = lazaret.launch(Rig.launcher("1g"));
            Rig.awaitLive(lazaret, process);
            Rig.say(
                    "%7s %12s %13s %8s %12s %9s",
                    "minute", "changes", "live heap MB", "threads", "connections", "store MB");
            try (var traffic = new Traffic(rig.shop, rate, UPDATE, id -> {})) {
                for (int look = 1; look <= LOOKS; look++) {
                    Thread.sleep(Duration.ofMinutes(minutes).dividedBy(LOOKS).toMillis());
                    collectGarbage(process);
                    Scrape scrape = Scrape.of(lazaret);
                    Rig.say(
                            "%7.1f %,12d %13.0f %8.0f %12d %9s",
                            (double) minutes * look / LOOKS,
                            traffic.written(),
                            scrape.sum("jvm_memory_used_bytes", "PS Old Gen") / (1 << 20),
                            scrape.sum("jvm_threads_live_threads", ""),
                            connections(rig.shop) + connections(store),
                            store.value("select round(pg_database_size(current_database()) / 1e6, 1)"));
                }
            }
            rig.finishLoad(Shape.PLAIN, process);
        }
        return 0;
    }

    private static void collectGarbage(Child process) {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        new Child(List.of(jcmd, Long.toString(process.handle().pid()), "GC.run")).awaitExit();
    }

    /** Those of the whole server, but for the benchmark's own. */
    private static int connections(TestDatabase database) {
        return Integer.parseInt(database.value(
                "select count(*) from pg_stat_activity where client_port is not null and application_name <> 'test'"));
    }
}
