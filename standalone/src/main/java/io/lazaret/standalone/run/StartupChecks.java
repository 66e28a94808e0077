package io.lazaret.standalone.run;

import io.lazaret.capture.check.Preflight;
import io.lazaret.control.security.Accounts;
import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.platform.pg.Database;
import io.lazaret.platform.work.Failures;
import io.lazaret.standalone.config.ConfigFile;
import io.lazaret.standalone.config.NamedStore;
import io.lazaret.standalone.embedded.EmbeddedStore;
import io.lazaret.standalone.embedded.PostgresPrograms;
import io.lazaret.store.contract.ContractFolder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Set;
import org.apache.kafka.common.utils.Utils;

/** Finds what would stop a start before anything is created. */
final class StartupChecks {
    private static final int CONNECT_MILLIS = 5_000;

    private StartupChecks() {}

    static void run(ConfigFile config, Set<Service> services) {
        LazaretProperties properties = config.properties();
        Accounts.requireSound(properties);
        if (services.contains(Service.VALIDATION)) {
            ContractFolder.read(properties.contracts());
        }
        requireFreePort(config);
        if (!config.namesStore()) {
            PostgresPrograms.requireReachable(properties.dataDir());
        }
        var preflight = new Preflight(properties);
        if (services.contains(Service.CAPTURE)) {
            preflight.requireSources();
        }
        if (services.contains(Service.SINK)) {
            preflight.requireTargets();
        }
        config.find(ConfigFile.KAFKA, String[].class).ifPresent(StartupChecks::requireKafka);
        boolean hasStore = config.namesStore()
                ? holdsTables(NamedStore.of(config))
                : EmbeddedStore.existsIn(properties.dataDir().resolve("store"));
        if (hasStore || holdsSealedFiles(properties.dataDir())) {
            requireKeys(properties.dataDir().resolve("keys"));
        }
    }

    private static void requireFreePort(ConfigFile config) {
        String address = config.require("server.address", String.class);
        int port = config.require("server.port", Integer.class);
        try (var socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getAllByName(address)[0], port));
        } catch (IOException | IllegalArgumentException e) {
            throw LazaretException.invalid("UNUSABLE_PORT", """
                    Lazaret cannot listen on %s port %d: %s. Nothing was started.
                    Stop the program that has the port, or set another server.port or server.address.""".formatted(address, port, e.getMessage()));
        }
    }

    private static void requireKafka(String[] brokers) {
        if (Arrays.stream(brokers).noneMatch(StartupChecks::answers)) {
            throw new LazaretException(LazaretException.Kind.UNAVAILABLE, "KAFKA_UNAVAILABLE", """
                    Kafka does not answer at %s. Nothing was started.
                    Start it, or mend %s (host:port).""".formatted(
                            String.join(", ", brokers), ConfigFile.KAFKA));
        }
    }

    private static boolean answers(String broker) {
        String host = Utils.getHost(broker);
        Integer port = Utils.getPort(broker);
        if (host == null || port == null) {
            return false;
        }
        try {
            for (InetAddress address : InetAddress.getAllByName(host)) {
                if (accepts(new InetSocketAddress(address, port))) {
                    return true;
                }
            }
            return false;
        } catch (UnknownHostException | IllegalArgumentException e) {
            return false;
        }
    }

    private static boolean accepts(InetSocketAddress address) {
        try (var socket = new Socket()) {
            socket.connect(address, CONNECT_MILLIS);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean holdsTables(Database store) {
        try (Connection connection = store.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("reset search_path");
            try (ResultSet found = statement.executeQuery("select to_regclass('key_witness') is not null")) {
                return found.next() && found.getBoolean(1);
            }
        } catch (SQLException e) {
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE, "STORE_UNAVAILABLE", """
                    The store at %s cannot be opened: %s
                    Nothing was started. Start it, or mend the url, username and password under spring.datasource.""".formatted(store, Failures.describe(e)));
        }
    }

    private static boolean holdsSealedFiles(Path dataDir) {
        return Files.exists(dataDir.resolve("blobs")) || Files.exists(dataDir.resolve("archive"));
    }

    private static void requireKeys(Path folder) {
        if (!Keyring.existsIn(folder)) {
            throw LazaretException.invalid("KEYS_MISSING", """
                    Encrypted data already exists, but its keys are not in %s. Nothing was started, and no new key was made.
                    Restore that folder, or point lazaret.data-dir at the folder that has it.""".formatted(folder));
        }
    }
}
