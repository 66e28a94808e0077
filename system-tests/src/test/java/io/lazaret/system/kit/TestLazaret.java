package io.lazaret.system.kit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.core.schema.TableName;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.standalone.config.ConfigFile;
import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.standalone.run.LazaretServer;
import io.lazaret.standalone.run.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A Lazaret in this JVM, with its own name, store and data folder on the shared servers. */
public final class TestLazaret implements AutoCloseable {
    private static final Map<String, String> ROLES = Map.of(
            "support", "support", "approver", "approver", "second", "approver", "ops", "operator", "admin", "admin");

    private final Builder setup;
    private final Set<Service> services;
    private final boolean replica;
    private final int port = Loopback.freePort();
    private LazaretServer server;
    private Child process;

    private TestLazaret(Builder setup, Set<Service> services, boolean replica) {
        this.setup = setup;
        this.services = services;
        this.replica = replica;
    }

    public static Builder builder() {
        TestDatabase store = TestPostgres.shared().database("store");
        return new Builder(store)
                .settings("spring.datasource: " + store.yaml())
                .settings("spring.kafka.bootstrap-servers: " + TestKafka.address());
    }

    /** One that brings its own Kafka and store, as it does for a user who names none. */
    public static Builder embedded() {
        return new Builder(null);
    }

    public static String token(String user) {
        return "token-of-" + user + "-" + "x".repeat(32);
    }

    public static String password(String user) {
        return "password-of-" + user;
    }

    public static final class Builder {
        private final String name = Scratch.unique("test");
        private final Path folder = Scratch.folder("lazaret");
        private final TestDatabase store;
        private final Map<String, TestDatabase> sources = new LinkedHashMap<>();
        private final List<String> documents = new ArrayList<>();
        private Set<Service> services = Service.all();

        private Builder(TestDatabase store) {
            this.store = store;
            settings("lazaret: {name: %s}".formatted(name));
            ROLES.forEach((user, role) -> settings("lazaret.users.%s: {roles: [%s], password: %s, tokens: [%s]}"
                    .formatted(user, role, password(user), token(user))));
        }

        /** Captures {@code public.*}, unless later settings say otherwise. */
        public Builder source(String source, TestDatabase database) {
            sources.put(source, database);
            return settings("lazaret.sources.%s: %s".formatted(source, database.yaml()));
        }

        public Builder target(String target, TestDatabase database) {
            return settings("lazaret.targets.%s: %s".formatted(target, database.yaml()));
        }

        public Builder contract(String file, String yaml) {
            Scratch.write(folder.resolve("contracts").resolve(file + ".yaml"), yaml);
            return this;
        }

        /** More YAML, which wins over what came before. */
        public Builder settings(String yaml) {
            documents.add(yaml);
            return this;
        }

        public Builder only(Service... chosen) {
            services = Set.of(chosen);
            return this;
        }

        /** Ready to start, with its configuration file written. */
        public TestLazaret build() {
            return new TestLazaret(this, services, false);
        }

        public TestLazaret start() {
            return build().start();
        }
    }

    public TestLazaret start() {
        server = LazaretServer.start(ConfigFile.load(configFile()), services);
        return this;
    }

    /** Runs it as a process of its own, which can be killed, and waits until it is ready. */
    public Child startProcess() {
        launch(Child.lazaret()).awaitOutput("Lazaret is ready");
        return process;
    }

    /** Runs it with the given {@code lazaret} command, and does not wait. */
    public Child launch(List<String> command) {
        String only = services.stream().map(Service::toString).collect(joining(","));
        process = new Child(Child.with(command, "run", configFile().toString(), "--only", only));
        return process;
    }

    public void stop() {
        if (process != null) {
            process.close();
        }
        if (server != null) {
            server.close();
            server = null;
        }
    }

    public void restart() {
        stop();
        start();
    }

    /** Another process of the same installation, started. */
    public TestLazaret replica(Service... chosen) {
        return new TestLazaret(setup, Set.of(chosen), true).start();
    }

    /** Writes or replaces a contract's file. */
    public void contract(String file, String yaml) {
        setup.contract(file, yaml);
    }

    /** More YAML for the next start. */
    public void settings(String yaml) {
        setup.settings(yaml);
    }

    /** The file as the settings stand now. */
    public Path configFile() {
        return Scratch.write(
                setup.folder.resolve("lazaret-" + port + ".yaml"),
                "server.port: " + port + "\n---\n" + String.join("\n---\n", setup.documents));
    }

    public <T> T bean(Class<T> type) {
        return server.bean(type);
    }

    public LazaretProperties properties() {
        return ConfigFile.load(configFile()).properties();
    }

    public String name() {
        return setup.name;
    }

    public String url() {
        return "http://" + Loopback.HOST + ":" + port;
    }

    public Path dataDir() {
        return setup.folder.resolve("data");
    }

    public TestDatabase store() {
        return setup.store;
    }

    public RestClient as(String user) {
        return new RestClient(url(), token(user));
    }

    public RestClient anonymous() {
        return new RestClient(url(), null);
    }

    /** Runs a command that calls the API, as {@code ops}. */
    public CliResult cli(String... arguments) {
        return cliAs("ops", arguments);
    }

    public CliResult cliAs(String user, String... arguments) {
        return CliResult.of(Stream.concat(Stream.of(arguments), Stream.of("--url", url(), "--token", token(user)))
                .toArray(String[]::new));
    }

    public JsonNode awaitLive(String source) {
        return awaitStatus(source, "LIVE");
    }

    public JsonNode awaitStatus(String source, String status) {
        var seen = new AtomicReference<JsonNode>();
        await().untilAsserted(() -> {
            seen.set(as("ops").get("/sources/" + source));
            assertThat(seen.get().path("status").asString())
                    .as("%s", seen.get())
                    .isEqualTo(status);
        });
        return seen.get();
    }

    /** Waits until every selected table of the source, but those named as schema.table, reads the same in the target. */
    public void awaitEqual(String source, TestDatabase target, String... except) {
        LazaretProperties properties = properties();
        TestDatabase database = setup.sources.get(source);
        Map<TableName, String> tables = database.tables();
        tables.keySet()
                .removeIf(table -> !properties.sources().get(source).selects(table)
                        || List.of(except).contains(table.id()));
        assertThat(tables).as("tables of " + source).isNotEmpty();
        await().pollInterval(Duration.ofMillis(150))
                .untilAsserted(() -> tables.forEach(
                        (table, columns) -> assertThat(target.text(properties.nameInTargets(source, table), columns))
                                .as(table.id())
                                .isEqualTo(database.text(table, columns))));
    }

    @Override
    public void close() {
        stop();
        TestPostgres.postmasterOf(dataDir().resolve("store")).ifPresent(leftByAKill -> {
            leftByAKill.destroy();
            await().until(() -> Files.notExists(dataDir().resolve("store/data/postmaster.pid")));
        });
        if (!replica && TestPostgres.sharedIsRunning()) {
            // Slots are few, and one left behind holds the shared server's WAL.
            String drop =
                    "select pg_drop_replication_slot(slot_name) from pg_replication_slots where starts_with(slot_name, '%s_')"
                            .formatted(name());
            await().untilAsserted(
                            () -> TestPostgres.shared().existing("postgres").sql(drop));
        }
    }
}
