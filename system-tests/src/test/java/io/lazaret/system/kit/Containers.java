package io.lazaret.system.kit;

import io.lazaret.platform.pg.Database;
import io.lazaret.standalone.embedded.EmbeddedPostgres;
import io.lazaret.standalone.embedded.Secrets;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** The shared servers in Docker, under the {@code testcontainers} profile, which names their images. */
final class Containers {
    static final String POSTGRESQL = System.getProperty("lazaret.image.postgresql");
    static final String KAFKA = System.getProperty("lazaret.image.kafka");

    private Containers() {}

    /** Starts one, and gives the address of each of its databases. */
    static Function<String, Database> postgresql(Map<String, String> settings) {
        var server = Scratch.closeAtExit(new PostgreSQLContainer(POSTGRESQL)
                .withUsername(EmbeddedPostgres.USER)
                .withPassword(Secrets.random(16))
                .withEnv("POSTGRES_INITDB_ARGS", "--encoding=UTF8 --locale=C"));
        server.setCommand(Stream.concat(
                        Stream.of("postgres"),
                        settings.entrySet().stream().map(setting -> "--" + setting.getKey() + "=" + setting.getValue()))
                .toArray(String[]::new));
        server.start();
        return name -> new Database(
                "jdbc:postgresql://%s:%d/%s".formatted(server.getHost(), server.getFirstMappedPort(), name),
                server.getUsername(),
                server.getPassword());
    }

    /** Starts one, and gives its address. */
    static String kafka() {
        var broker = Scratch.closeAtExit(new KafkaContainer(KAFKA).withEnv("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false"));
        broker.start();
        return broker.getBootstrapServers();
    }
}
