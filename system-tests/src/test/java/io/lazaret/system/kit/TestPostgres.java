package io.lazaret.system.kit;

import io.lazaret.platform.pg.Database;
import io.lazaret.standalone.embedded.EmbeddedPostgres;
import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.standalone.embedded.PostgresPrograms;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A real PostgreSQL server. Most tests share one; those that stop, break or promote a server start their own. */
public final class TestPostgres implements AutoCloseable {
    private static final Map<String, String> SETTINGS = Map.of(
            "wal_level", "logical",
            "max_replication_slots", "60",
            "max_wal_senders", "60",
            "max_connections", "300",
            "max_prepared_transactions", "10",
            "log_min_error_statement", "error",
            "wal_writer_delay", "10ms",
            "jit", "off",
            "fsync", "off");

    private static PostgresPrograms programs;
    private static TestPostgres shared;

    private final Path folder;
    private final EmbeddedPostgres server;
    private final Function<String, Database> addresses;

    /** A container, which serves as the shared server and so is never stopped or copied. */
    private TestPostgres() {
        folder = null;
        server = null;
        addresses = Containers.postgresql(SETTINGS);
    }

    private TestPostgres(Path folder, Map<String, String> overrides) {
        var settings = new HashMap<>(SETTINGS);
        settings.putAll(overrides);
        this.folder = folder;
        this.server = new EmbeddedPostgres(programs(), folder, settings).start();
        this.addresses = server::database;
        Scratch.closeAtExit(this);
    }

    public static synchronized TestPostgres shared() {
        if (shared == null) {
            TestKafka.warmUp();
            shared = Containers.POSTGRESQL == null ? start(Map.of()) : new TestPostgres();
        }
        return shared;
    }

    /** A server of one's own, with settings such as {@code wal_level=replica}. */
    public static TestPostgres start(Map<String, String> settings) {
        return new TestPostgres(Scratch.folder("postgresql"), settings);
    }

    private static synchronized PostgresPrograms programs() {
        if (programs == null) {
            programs = PostgresPrograms.unpackInto(Scratch.folder("programs"));
        }
        return programs;
    }

    /** Gives a file to the account that servers run as. */
    public static Path handOver(Path file) throws IOException {
        programs().handOver(file);
        return file;
    }

    /** A new, empty database whose name begins with the word. */
    public TestDatabase database(String word) {
        String name = Scratch.unique(word);
        existing("postgres").sql("create database " + name);
        return existing(name);
    }

    public TestDatabase existing(String name) {
        return new TestDatabase(this, name, addresses.apply(name));
    }

    static synchronized boolean sharedIsRunning() {
        return shared != null;
    }

    public int port() {
        return URI.create(addresses.apply("postgres").url().substring("jdbc:".length()))
                .getPort();
    }

    /** The process under which all of the server's others run. */
    public ProcessHandle postmaster() {
        return postmasterOf(folder).orElseThrow();
    }

    /** The running server of an {@link EmbeddedPostgres} folder, known by its command line as well as its pid. */
    public static Optional<ProcessHandle> postmasterOf(Path folder) {
        Path data = folder.resolve("data");
        try (Stream<String> lines = Files.lines(data.resolve("postmaster.pid"))) {
            return lines.findFirst()
                    .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
                    .filter(process -> process.info().commandLine().orElse("").contains(data.toString()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    public int majorVersion() {
        return Integer.parseInt(existing("postgres").value("show server_version_num")) / 10_000;
    }

    /**
     * A physical standby with a slot called {@code standby}, copied while this server is stopped for a moment. Promote
     * it with {@code select pg_promote()}.
     */
    public TestPostgres standby(Map<String, String> settings) {
        existing("postgres").sql("select pg_create_physical_replication_slot('standby', true)");
        Path copy = Scratch.folder("standby");
        stop();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, copy.resolve(folder.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
            }
            programs().handOver(Files.createFile(copy.resolve("data/standby.signal")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        start();
        var all = new HashMap<>(settings);
        all.put(
                "primary_conninfo",
                "host=%s port=%d dbname=postgres application_name=standby user=%s password=%s"
                        .formatted(
                                Loopback.HOST,
                                port(),
                                EmbeddedPostgres.USER,
                                server.database("postgres").password()));
        all.put("primary_slot_name", "standby");
        all.put("hot_standby_feedback", "on");
        return new TestPostgres(copy, all);
    }

    public void stop() {
        server.stop("fast");
    }

    public void crash() {
        server.stop("immediate");
    }

    /** Starts it again, on the same port. */
    public void start() {
        server.start();
    }

    @Override
    public void close() {
        crash();
    }
}
