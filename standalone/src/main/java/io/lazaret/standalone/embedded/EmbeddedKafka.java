package io.lazaret.standalone.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.error.LazaretException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.FileSystemUtils;

/**
 * One KRaft broker and its controller in this process, on loopback and behind a password made for them. It acknowledges a
 * record only once that is on disk. SASL/PLAIN checks a connection once and adds nothing to the records that follow.
 */
public final class EmbeddedKafka implements AutoCloseable {
    private static final int NODE = 1;

    private final Path logs;
    private final int port;
    private final String password;
    private final Map<String, String> overrides;
    private @Nullable KafkaRaftServer server;

    public EmbeddedKafka(Path folder) {
        this(folder, Map.of());
    }

    public EmbeddedKafka(Path folder, Map<String, String> overrides) {
        this.logs = folder.resolve("logs");
        this.overrides = overrides;
        try {
            // The topics hold payloads in the clear.
            Files.createDirectories(folder);
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            this.port = Loopback.rememberedPort(folder.resolve("port"));
            this.password = Secrets.keptIn(folder.resolve("password"));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Known before the start, so that clients can be set up meanwhile. */
    public String address() {
        return Loopback.HOST + ":" + port;
    }

    /** What a Kafka client needs besides the address. */
    public Map<String, String> login() {
        return Map.of("security.protocol", "SASL_PLAINTEXT", "sasl.mechanism", "PLAIN", "sasl.jaas.config", jaas(""));
    }

    private String jaas(String more) {
        return "%s required username=\"lazaret\" password=\"%s\"%s;"
                .formatted(PlainLoginModule.class.getName(), password, more);
    }

    public EmbeddedKafka start() {
        try {
            if (!Files.exists(logs)) {
                format();
            }
            server = new KafkaRaftServer(new KafkaConfig(settings(), false), Time.SYSTEM);
            server.startup();
            return this;
        } catch (Exception e) {
            close();
            throw failure(e);
        }
    }

    /** Works on a draft, so that a kill leaves the folder formatted or absent. */
    private void format() throws Exception {
        Path draft = logs.resolveSibling("draft");
        FileSystemUtils.deleteRecursively(draft);
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                .setNodeId(NODE)
                .setClusterId(Uuid.randomUuid().toString())
                .setControllerListenerName("CONTROLLER")
                .setMetadataLogDirectory(draft.toString())
                .addDirectory(draft.toString())
                .run();
        Files.move(draft, logs);
    }

    private Properties settings() throws IOException {
        String controller = Loopback.HOST + ":" + Loopback.freePort();
        var settings = new Properties();
        settings.load(new StringReader(new ClassPathResource("embedded-kafka.properties").getContentAsString(UTF_8)));
        settings.setProperty("node.id", Integer.toString(NODE));
        settings.setProperty("log.dirs", logs.toString());
        settings.setProperty("listeners", "CLIENT://%s,CONTROLLER://%s".formatted(address(), controller));
        for (String listener : List.of("client", "controller")) {
            settings.setProperty(
                    "listener.name.%s.plain.sasl.jaas.config".formatted(listener),
                    jaas(" user_lazaret=\"%s\"".formatted(password)));
        }
        settings.setProperty("controller.quorum.voters", NODE + "@" + controller);
        settings.putAll(overrides);
        return settings;
    }

    private LazaretException failure(Exception cause) {
        return new LazaretException(
                LazaretException.Kind.UNAVAILABLE,
                "EMBEDDED_KAFKA",
                "The embedded Kafka in %s did not start: %s%nIts topics are untouched. Check the folder's permissions and free space."
                        .formatted(logs.getParent(), NestedExceptionUtils.getMostSpecificCause(cause)),
                cause);
    }

    @Override
    public void close() {
        if (server != null) {
            server.shutdown();
            server.awaitShutdown();
            server = null;
        }
    }
}
