package io.lazaret.system.drill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.Bank;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** The installation under drill: servers of its own on loopback, and two replicas of every service. */
final class Site {
    static final Path ROOT = Path.of(System.getProperty("lazaret.root", "."));
    static final String NAME = "drill";
    static final List<String> SOURCES = List.of("shop", "bank");
    static final int PARTITIONS = 3;

    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path folder = Scratch.folder("site");
    private final Path logs;
    private final List<List<Replica>> halves;
    private volatile TestPostgres sources;
    private volatile Brokers brokers;
    private TestDatabase store;
    private TestDatabase warehouse;
    private Relay sourceRelay;
    private Relay targetRelay;
    private long beacon;

    Site(boolean compact, long seed) {
        logs = ROOT.resolve(".build/drill-" + seed);
        halves = List.of(half(compact, 1), half(compact, 2));
    }

    private List<Replica> half(boolean compact, int number) {
        Path config = folder.resolve("lazaret.yaml");
        return compact
                ? List.of(new Replica("all-" + number, EnumSet.complementOf(EnumSet.of(Service.UI)), config, logs))
                : Service.all().stream()
                        .map(service -> new Replica(service + "-" + number, EnumSet.of(service), config, logs))
                        .toList();
    }

    /** All replicas start at once on an empty store, as those of a new deployment do. */
    void start() throws Exception {
        FileSystemUtils.deleteRecursively(logs);
        brokers = new Brokers(Files.createDirectories(logs));
        sources = TestPostgres.start(Map.of());
        store = TestPostgres.start(Map.of()).database("store");
        warehouse = TestPostgres.start(Map.of()).database("warehouse");
        sourceRelay = new Relay(sources.port());
        targetRelay = new Relay(warehouse.server().port());
        for (String source : SOURCES) {
            sources.existing("postgres").sql("create database " + source);
            // Enough rows to lie on every partition.
            source(source)
                    .sql(
                            "create table beacons (id int primary key, n bigint); insert into beacons select generate_series(1, 24), 0");
        }
        source("shop").sql(resource("shop.sql"));
        source("bank").sql(Bank.TABLES);
        configure();
        brokers.awaitInSync();
        replicas().forEach(Replica::start);
        awaitFlowing();
        warehouse.sql(resource("watch.sql"));
    }

    private void configure() throws IOException {
        for (String contract : List.of("orders.yaml", "sales.yaml")) {
            Scratch.write(folder.resolve("contracts").resolve(contract), resource(contract));
        }
        Scratch.write(
                folder.resolve("lazaret.yaml"),
                resource("lazaret.yaml")
                        .formatted(
                                brokers.address(),
                                entry(store, store.server().port()),
                                TestLazaret.token("ops"),
                                TestLazaret.token("approver"),
                                TestLazaret.token("second"),
                                entry(source("shop"), sourceRelay.port()),
                                entry(source("bank"), sourceRelay.port()),
                                entry(warehouse, targetRelay.port())));
    }

    private static String entry(TestDatabase database, int port) {
        return "url: 'jdbc:postgresql://%s:%d/%s?ApplicationName=${REPLICA}', username: %s, password: '%s'"
                .formatted(
                        Loopback.HOST,
                        port,
                        database.name(),
                        database.database().username(),
                        database.database().password());
    }

    private static String resource(String name) throws IOException {
        return new ClassPathResource("drill/" + name).getContentAsString(UTF_8);
    }

    /** A frozen replica would never stop by itself, and neither would the last broker. */
    void killProcesses() {
        replicas().forEach(Replica::kill);
        if (brokers != null) {
            IntStream.range(0, Brokers.COUNT).forEach(brokers::kill);
        }
    }

    /** Servers are down half of the time, so a failed look only means "not yet". */
    static ConditionFactory await(String what) {
        return Awaitility.await(what)
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(250))
                .ignoreExceptions();
    }

    static Duration time(Runnable work) {
        long began = System.nanoTime();
        work.run();
        return Duration.ofNanos(System.nanoTime() - began);
    }

    /** Every process is up, no source has an obstacle, and a new change of each arrives. */
    void awaitFlowing() {
        replicas().forEach(Replica::awaitReady);
        awaitBeacons(SOURCES);
        SOURCES.forEach(source -> awaitStatus(source, "LIVE"));
    }

    void awaitBeacons(List<String> ofSources) {
        var lit = new HashMap<String, Long>();
        ofSources.forEach(source -> lit.put(source, lightBeacon(source)));
        lit.forEach((source, number) ->
                await("a new change of %s to arrive".formatted(source)).until(() -> beaconInTarget(source) >= number));
    }

    long lightBeacon(String source) {
        source(source).sql("update beacons set n = " + ++beacon);
        return beacon;
    }

    long beaconInTarget(String source) {
        return Long.parseLong(warehouse.value("select min(n) from %s_public.beacons".formatted(source)));
    }

    JsonNode awaitStatus(String source, String status) {
        var seen = new AtomicReference<JsonNode>();
        await("%s to be %s".formatted(source, status)).untilAsserted(() -> {
            seen.set(get("/sources/" + source));
            assertThat(seen.get().path("status").asString())
                    .as("%s", seen.get().path("cause"))
                    .isEqualTo(status);
        });
        return seen.get();
    }

    JsonNode get(String path) {
        return as("ops").get(path);
    }

    void post(String user, String path, Object body) {
        as(user).post(path, body);
    }

    /** Any replica of the API that should be up, as a load balancer would choose. */
    RestClient as(String user) {
        List<Replica> up =
                replicasOf(Service.API).stream().filter(Replica::isAwake).toList();
        return new RestClient(
                up.get(ThreadLocalRandom.current().nextInt(up.size())).url(), TestLazaret.token(user));
    }

    /** The application name of whoever streams from each slot. */
    List<String> slotReaders() {
        return source("shop")
                .rows(
                        "select application_name from pg_replication_slots join pg_stat_replication on pid = active_pid where slot_type = 'logical'");
    }

    void failOverTo(TestPostgres successor) {
        sources = successor;
        sourceRelay.leadTo(successor.port());
    }

    List<List<Replica>> halves() {
        return halves;
    }

    List<Replica> replicas() {
        return halves.stream().flatMap(List::stream).toList();
    }

    List<Replica> replicasOf(Service service) {
        return replicas().stream().filter(replica -> replica.runs(service)).toList();
    }

    Replica replicaCalled(String applicationName) {
        return replicas().stream()
                .filter(replica -> replica.applicationName().equals(applicationName))
                .findFirst()
                .orElseThrow();
    }

    TestPostgres sources() {
        return sources;
    }

    TestDatabase source(String name) {
        return sources.existing(name);
    }

    TestDatabase store() {
        return store;
    }

    TestDatabase warehouse() {
        return warehouse;
    }

    Brokers brokers() {
        return brokers;
    }

    Relay targetRelay() {
        return targetRelay;
    }

    Path logs() {
        return logs;
    }
}
