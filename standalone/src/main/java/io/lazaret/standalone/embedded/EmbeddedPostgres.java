package io.lazaret.standalone.embedded;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.pg.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.postgresql.PGProperty;
import org.springframework.util.FileSystemUtils;

/** A PostgreSQL server in a folder: on loopback, with page checksums, and behind a password made for it. */
public final class EmbeddedPostgres implements AutoCloseable {
    public static final String USER = "lazaret";

    private static final Map<String, String> SETTINGS = Map.of(
            "listen_addresses", Loopback.HOST,
            "unix_socket_directories", "",
            // Statements and error details may quote data.
            "log_min_error_statement", "panic",
            "log_error_verbosity", "terse",
            "log_checkpoints", "off");

    private static final String STARTING_OR_STOPPING = "57P03";
    private static final Duration LONGEST_RECOVERY = Duration.ofMinutes(10);

    private final PostgresPrograms programs;
    private final Path folder;
    private final Path data;
    private final Map<String, String> settings = new TreeMap<>(SETTINGS);
    private String password = "";
    private int port;

    public EmbeddedPostgres(PostgresPrograms programs, Path folder, Map<String, String> settings) {
        this.programs = programs;
        this.folder = folder.toAbsolutePath();
        this.data = this.folder.resolve("data");
        this.settings.putAll(settings);
    }

    /** Creates the cluster if there is none. A server that a killed process left running is taken over. */
    public EmbeddedPostgres start() {
        try {
            if (!Files.exists(data)) {
                create();
            }
            if (!findRunning()) {
                launch();
            }
            return this;
        } catch (IOException e) {
            throw failure("did not start", e);
        }
    }

    /** Says whether the cluster's server runs already. If so, {@link #database} leads to it. */
    boolean findRunning() {
        try {
            password = Files.readString(folder.resolve("password")).strip();
            return adoptRunningServer();
        } catch (IOException e) {
            throw failure("cannot be reached", e);
        }
    }

    /** Works on a draft, so that a kill leaves the cluster whole or absent. */
    private void create() throws IOException {
        Files.createDirectories(folder);
        Path draft = folder.resolve("draft");
        FileSystemUtils.deleteRecursively(draft);
        programs.handOver(Files.createDirectory(draft));
        Path secret = folder.resolve("password");
        password = Secrets.keptIn(secret);
        programs.handOver(secret);
        List<String> arguments = new ArrayList<>(List.of(
                "--pgdata=" + draft,
                "--username=" + USER,
                "--pwfile=" + secret,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--data-checksums"));
        if ("off".equals(settings.get("fsync"))) {
            arguments.add("--no-sync");
        }
        programs.run("initdb", arguments);
        Files.move(draft, data);
    }

    /** The pid file may be stale and its port another's by now. Only a server that names this folder is ours. */
    private boolean adoptRunningServer() throws IOException {
        List<String> lines = pidFile();
        if (lines.size() < 4) {
            return false;
        }
        port = Integer.parseInt(lines.get(3).strip());
        long deadline = System.nanoTime() + LONGEST_RECOVERY.toNanos();
        while (deadline - System.nanoTime() > 0) {
            try {
                return Files.isSameFile(directoryOfListener(), data);
            } catch (SQLException e) {
                if (!STARTING_OR_STOPPING.equals(e.getSQLState())) {
                    return false;
                }
                LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
            }
        }
        return false;
    }

    private Path directoryOfListener() throws SQLException {
        var wary = new Properties();
        PGProperty.REQUIRE_AUTH.set(wary, "scram-sha-256");
        PGProperty.LOGIN_TIMEOUT.set(wary, 10);
        try (Connection connection = database("postgres").connect(wary);
                Statement statement = connection.createStatement();
                ResultSet directory = statement.executeQuery("show data_directory")) {
            directory.next();
            return Path.of(directory.getString(1));
        }
    }

    private List<String> pidFile() throws IOException {
        try {
            return Files.readAllLines(data.resolve("postmaster.pid"));
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    boolean isRunning() throws IOException {
        return pidFile().stream()
                .findFirst()
                .map(Long::valueOf)
                .flatMap(ProcessHandle::of)
                .isPresent();
    }

    private void launch() throws IOException {
        port = Loopback.rememberedPort(folder.resolve("port"));
        String options = settings.entrySet().stream()
                .map(setting -> "-c '%s=%s'".formatted(setting.getKey(), setting.getValue()))
                .collect(joining(" "));
        Path log = data.resolve("server.log");
        try {
            control("start", "--log=" + log, "--options=-p %d %s".formatted(port, options));
        } catch (IOException e) {
            throw Files.exists(log) ? new IOException(PostgresPrograms.lastLines(Files.readString(log)), e) : e;
        }
    }

    public int port() {
        return port;
    }

    public Database database(String name) {
        return new Database("jdbc:postgresql://%s:%d/%s".formatted(Loopback.HOST, port, name), USER, password);
    }

    /** Stops the server in one of pg_ctl's modes, if it runs. */
    public void stop(String mode) {
        try {
            if (isRunning()) {
                control("stop", "--mode=" + mode);
            }
        } catch (IOException e) {
            throw failure("did not stop", e);
        }
    }

    private void control(String... action) throws IOException {
        List<String> arguments =
                new ArrayList<>(List.of("--pgdata=" + data, "--wait", "--timeout=" + LONGEST_RECOVERY.toSeconds()));
        arguments.addAll(List.of(action));
        programs.run("pg_ctl", arguments);
    }

    private LazaretException failure(String what, IOException cause) {
        return new LazaretException(
                LazaretException.Kind.UNAVAILABLE,
                "EMBEDDED_POSTGRESQL",
                "The embedded PostgreSQL in %s %s. Its data is untouched.%n%s"
                        .formatted(folder, what, cause.getMessage()),
                cause);
    }

    @Override
    public void close() {
        stop("fast");
    }
}
