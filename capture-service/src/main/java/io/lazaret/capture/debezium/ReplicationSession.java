package io.lazaret.capture.debezium;

import static java.util.Objects.requireNonNull;

import io.debezium.config.Configuration;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.lazaret.platform.pg.Database;
import io.lazaret.platform.work.Failures;
import java.io.IOException;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of the embedded Debezium engine on one slot. It never retries: its owner proves continuity and starts anew. */
public final class ReplicationSession implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ReplicationSession.class);
    private static final String ID = "lazaretSession";

    /** Debezium passes only text to the classes that it makes, so they find their session's objects here. */
    private static final Map<String, Settings> RUNNING = new ConcurrentHashMap<>();

    public record Settings(
            Database database,
            String databaseName,
            String slot,
            String publication,
            long startLsn,
            LogListener listener) {}

    private final String id = UUID.randomUUID().toString();
    private final DebeziumEngine<?> engine;
    private final Thread thread;
    private volatile @Nullable Throwable failure;

    public ReplicationSession(Settings settings) {
        engine = DebeziumEngine.create(Connect.class)
                .using(properties(id, settings))
                .using((success, message, error) ->
                        failure = error != null ? error : new IllegalStateException(message))
                .notifying(event -> {})
                .build();
        RUNNING.put(id, settings);
        thread = new Thread(engine, "debezium." + settings.slot());
        thread.setDaemon(true);
        thread.start();
    }

    static Settings settingsOf(Configuration jdbcConfig) {
        return requireNonNull(RUNNING.get(jdbcConfig.getString(ID)), "The session has ended");
    }

    private static Properties properties(String id, Settings settings) {
        return Configuration.create()
                .with("name", settings.slot())
                .with("topic.prefix", settings.slot())
                .with("connector.class", TextConnector.class)
                .with("offset.storage", MemoryOffsetBackingStore.class)
                .with("database.connection.factory.class", TextConnector.Connections.class)
                .with("database." + ID, id)
                .with("database.dbname", settings.databaseName())
                // Required, and never used: connections come from the factory.
                .with("database.hostname", "unused")
                .with("database.user", "unused")
                .with("plugin.name", "pgoutput")
                .with("slot.name", settings.slot())
                .with("publication.name", settings.publication().replace("'", "''"))
                .with("publication.autocreate.mode", "disabled")
                .with("snapshot.mode", "no_data")
                // The listener knows the tables, so the connector need not load any.
                .with("schema.include.list", "(?!)")
                .with("lsn.flush.mode", "connector")
                .with("status.update.interval.ms", 5_000)
                .with("poll.interval.ms", 250)
                .with("errors.max.retries", 0)
                .with("slot.max.retries", 0)
                .with("record.processing.threads", 1)
                .with("executor.shutdown.timeout.ms", 2_000)
                .build()
                .asProperties();
    }

    /** Throws what ended the session, if it has ended. */
    public void requireRunning() throws ExecutionException {
        if (failure != null) {
            throw new ExecutionException(failure);
        }
    }

    /** An engine refuses to close while it starts, so this asks until it has gone. */
    @Override
    public void close() {
        RUNNING.remove(id);
        try {
            for (int tries = 0; tries < 100 && thread.isAlive(); tries++) {
                askToStop();
                thread.join(100);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void askToStop() {
        try {
            engine.close();
        } catch (IOException | IllegalStateException e) {
            log.debug("The engine did not close yet: {}", Failures.describe(e));
        }
    }
}
