package io.lazaret.system.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** A source server and a target server that write to disk as real ones do, and the way to run Lazaret between them. */
final class Rig implements AutoCloseable {
    static final Path ROOT = Path.of(System.getProperty("lazaret.root", "."));

    /** The launcher's own. */
    static final String USUAL_HEAP = "2g";

    private static final Map<String, String> SERVER =
            Map.of("fsync", "on", "wal_writer_delay", "200ms", "shared_buffers", "1GB", "max_wal_size", "8GB");

    final TestPostgres sources = TestPostgres.start(SERVER);
    final TestPostgres targets = TestPostgres.start(SERVER);
    final TestDatabase shop = sources.database("shop");
    final TestDatabase warehouse = targets.database("warehouse");

    /** The launcher, so that what is measured is what users run. */
    static List<String> launcher(String heap) {
        return List.of(
                "env",
                "JAVA_OPTS=-Xmx" + heap + " " + System.getenv().getOrDefault("JAVA_OPTS", ""),
                ROOT.resolve("lazaret").toString());
    }

    /** Runs a class with the server's JVM options, and gives its output. This JVM has no optimizing compiler. */
    static String runAsServed(Class<?> main, Object... arguments) {
        Path options = ROOT.resolve("standalone/src/main/dist/bin/server.options");
        var child = new Child(Child.with(
                Child.java(main, "@" + options),
                Stream.of(arguments).map(String::valueOf).toArray(String[]::new)));
        assertThat(child.awaitExit()).as(child::output).isZero();
        return child.output().strip();
    }

    /** Lazaret on its embedded Kafka and store, from the shop's orders to the warehouse, with rules on. */
    TestLazaret lazaret() {
        return TestLazaret.embedded()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .contract("orders", Orders.CONTRACT)
                .build();
    }

    /** The same, with whole transactions, into this target. */
    TestLazaret atomicLazaret(TestDatabase target) {
        TestLazaret lazaret = lazaret();
        lazaret.settings("lazaret: {sources.shop.atomic: true, targets.warehouse: %s}".formatted(target.yaml()));
        return lazaret;
    }

    /** Lazaret on its embedded Kafka and store, from a stream of order events to the warehouse. */
    TestLazaret intake() {
        return TestLazaret.embedded()
                .target("warehouse", warehouse)
                .contract("orders", OrderEvents.CONTRACT)
                .build();
    }

    /** Waits while the processes live, and looks seldom enough to cost them little. */
    static ConditionFactory patiently(Child... processes) {
        return await().atMost(Duration.ofHours(1))
                .pollInterval(Duration.ofMillis(100))
                .failFast(() -> Stream.of(processes).forEach(Child::requireAlive));
    }

    static void awaitLive(TestLazaret lazaret, Child process) {
        awaitLive(lazaret, "shop", process);
    }

    static void awaitLive(TestLazaret lazaret, String source, Child process) {
        process.awaitOutput("Lazaret is ready");
        patiently(process)
                .pollInterval(Duration.ofMillis(250))
                .untilAsserted(() -> assertThat(lazaret.as("ops")
                                .get("/sources/" + source)
                                .path("status")
                                .asString())
                        .isEqualTo("LIVE"));
    }

    /** Returns at the moment when the condition holds for some slot of the source. */
    void awaitSlot(String condition, Child... processes) {
        awaitTrue(shop, "select count(*) > 0 from pg_replication_slots where " + condition, processes);
    }

    /** Keeps one connection, since a new one for each look would take a share of the machine. */
    static void awaitTrue(TestDatabase database, String query, Child... processes) {
        awaitTrue(database, List.of(query), processes);
    }

    static void awaitTrue(TestDatabase database, List<String> queries, Child... processes) {
        var open = new ArrayDeque<>(queries);
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            patiently(processes)
                    .ignoreExceptionsMatching(e -> e instanceof SQLException sql && "42P01".equals(sql.getSQLState()))
                    .until(() -> {
                        while (!open.isEmpty() && holds(statement, open.peek())) {
                            open.remove();
                        }
                        return open.isEmpty();
                    });
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static boolean holds(Statement statement, String query) throws SQLException {
        try (ResultSet result = statement.executeQuery(query)) {
            return result.next() && result.getBoolean(1);
        }
    }

    /** Ends a load with its last rows, and checks the warehouse once it has them. */
    void finishLoad(Shape shape, Child process) {
        shop.sql(shape.insert(-64, -1));
        awaitTrue(warehouse, shape.lastRowsAreIn(Orders.IN_WAREHOUSE), process);
        shape.requireEqual(shop, warehouse, Orders.IN_WAREHOUSE);
        say("The target equals the source.");
    }

    /** Lets no contender pay for writing out what came before it. */
    void settle() {
        shop.sql("checkpoint");
        warehouse.sql("checkpoint");
    }

    Meter meter(Child... processes) {
        return new Meter(List.of(processes), List.of(sources.postmaster(), targets.postmaster()));
    }

    /** Counts the embedded store among the databases. */
    Meter meter(TestLazaret lazaret, Child... processes) {
        ProcessHandle store =
                TestPostgres.postmasterOf(lazaret.dataDir().resolve("store")).orElseThrow();
        return new Meter(List.of(processes), List.of(sources.postmaster(), targets.postmaster(), store));
    }

    @Override
    public void close() {
        sources.close();
        targets.close();
    }

    static void say(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
