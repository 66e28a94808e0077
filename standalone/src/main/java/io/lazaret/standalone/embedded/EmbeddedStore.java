package io.lazaret.standalone.embedded;

import io.lazaret.platform.pg.Database;
import io.lazaret.platform.work.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;

/** The control database, for a configuration that names none. If its server dies, it is started again. */
public final class EmbeddedStore implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(EmbeddedStore.class);
    private static final String DATABASE = "postgres";
    private static final Map<String, String> SETTINGS = Map.of("max_wal_size", "2GB", "jit", "off");

    private final EmbeddedPostgres server;
    private final Worker keeper;

    private EmbeddedStore(EmbeddedPostgres server) {
        this.server = server;
        this.keeper = Worker.start("store", worker -> {
            if (worker.sleep(Duration.ofSeconds(1)) && !server.isRunning()) {
                log.warn(
                        "The embedded store has stopped, and is being started again. Records wait in Kafka meanwhile.");
                server.start();
            }
        });
    }

    public static EmbeddedStore start(Path folder) {
        return new EmbeddedStore(serverIn(folder).start());
    }

    /** The address of a store that another process keeps running. */
    public static Optional<Database> runningIn(Path folder) {
        EmbeddedPostgres server = serverIn(folder);
        return server.findRunning() ? Optional.of(server.database(DATABASE)) : Optional.empty();
    }

    private static EmbeddedPostgres serverIn(Path folder) {
        return new EmbeddedPostgres(PostgresPrograms.unpackInto(folder), folder, SETTINGS);
    }

    public Database database() {
        return server.database(DATABASE);
    }

    public static boolean existsIn(Path folder) {
        return Files.exists(folder.resolve("data"));
    }

    public JdbcConnectionDetails connectionDetails() {
        Database database = database();
        return new JdbcConnectionDetails() {
            @Override
            public String getJdbcUrl() {
                return database.url();
            }

            @Override
            public @Nullable String getUsername() {
                return database.username();
            }

            @Override
            public @Nullable String getPassword() {
                return database.password();
            }
        };
    }

    @Override
    public void close() {
        keeper.close();
        server.close();
    }
}
