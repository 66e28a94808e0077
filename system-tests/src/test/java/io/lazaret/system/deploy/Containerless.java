package io.lazaret.system.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.standalone.Lazaret;
import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.PageClient;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestKafka;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import io.lazaret.system.kit.TestS3;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs the commands of containers as processes, on a PostgreSQL of its own. A folder stands for their file system. Only
 * paths, host names and the listening address differ from what a container gets.
 */
final class Containerless implements AutoCloseable {
    static final Path CHECKOUT = Path.of("..");
    static final Path SERVER_OPTIONS = CHECKOUT.resolve("standalone/src/main/dist/bin/server.options");
    static final String TOKEN = TestLazaret.token("ops");
    static final String METRICS_TOKEN = TestLazaret.token("prometheus");

    private final TestPostgres postgres = TestPostgres.start(Map.of());
    private final Path root = Scratch.folder("container");
    private final String name = Scratch.unique("deployed");
    private final Map<String, Child> processes = new LinkedHashMap<>();
    private final Map<String, Integer> ports = new HashMap<>();

    final TestDatabase shop = postgres.existing("shop");
    final TestDatabase warehouse = postgres.existing("warehouse");

    /** With the databases of the compose file. */
    Containerless() throws IOException {
        TestDatabase server = postgres.existing("postgres");
        server.sql("create database shop");
        read("docker/databases.sql").lines().forEach(server::sql);
        shop.sql("reset search_path; " + read("standalone/src/main/resources/demo/shop.sql"));
    }

    static String read(String file) throws IOException {
        return Files.readString(CHECKOUT.resolve(file));
    }

    Path path(String inContainer) {
        return root.resolve(inContainer.substring(1));
    }

    void write(String inContainer, String text) {
        String local = relocate(text);
        assertThat(local).as("every server is one of the test's own").doesNotContain("example.com", "postgres:5432");
        Scratch.write(path(inContainer), local);
    }

    private String relocate(String text) {
        return text.replaceAll("/(etc|var/lib)/lazaret", root + "$0")
                .replaceAll(
                        "jdbc:postgresql://[\\w.]+:5432/", postgres.existing("").url())
                .replaceAll("kafka[\\w.]*:9092", TestKafka.address());
    }

    /** A value for each secret that the deployments name. */
    String secret(String variable) {
        return switch (variable) {
            case "OPS_TOKEN" -> TOKEN;
            case "METRICS_TOKEN" -> METRICS_TOKEN;
            case "S3_ACCESS_KEY" -> TestS3.ACCESS_KEY;
            case "S3_SECRET_KEY" -> TestS3.SECRET_KEY;
            default -> shop.database().password();
        };
    }

    void start(String service, List<String> arguments, Map<String, String> environment) {
        ports.put(service, Loopback.freePort());
        var command = new ArrayList<>(List.of(
                "env", "SERVER_ADDRESS=" + Loopback.HOST, "SERVER_PORT=" + ports.get(service), "LAZARET_NAME=" + name));
        environment.forEach((variable, value) -> command.add(variable + "=" + value));
        command.addAll(Child.java(
                Lazaret.class,
                "@%s %s -XX:TieredStopAtLevel=1"
                        .formatted(SERVER_OPTIONS, environment.get("JAVA_OPTS"))
                        .split(" ", -1)));
        arguments.stream().map(this::relocate).forEach(command::add);
        processes.put(service, new Child(command));
    }

    RestClient client(String service, String token) {
        return new RestClient("http://%s:%d".formatted(Loopback.HOST, ports.get(service)), token);
    }

    /** Every process answers its probes, and Prometheus's token opens its metrics. */
    void awaitReady(Collection<String> probes) {
        processes.forEach((service, process) -> {
            process.awaitOutput("Lazaret is ready");
            probes.forEach(probe -> client(service, null).getRoot(probe).ok());
            assertThat(client(service, METRICS_TOKEN)
                            .getRoot("/actuator/prometheus")
                            .text())
                    .contains("jvm_memory_used_bytes");
        });
    }

    /** Good orders arrive, bad ones are held, the pages answer, and no service is missed. */
    void awaitWorking() {
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> assertThat(client("api", TOKEN)
                                .get("/overview")
                                .at("/fresh/word")
                                .asString())
                        .isEqualTo("YES"));
        shop.sql("call trade(10)");
        warehouse.awaitValue(
                "select count(*) from shop_public.orders",
                shop.value("select count(*) from orders where currency ~ '^[A-Z]{3}$'"));
        assertThat(client("api", TOKEN)
                        .get("/quarantine?reason_code=INVALID_CURRENCY")
                        .path("total")
                        .asString())
                .isEqualTo(shop.value("select count(*) from orders where currency !~ '^[A-Z]{3}$'"));
        assertThat(client("api", TOKEN).get("/overview").path("blockers")).isEmpty();
        var pages = new PageClient(client("ui", null).url());
        pages.signIn("ops", secret("OPS_PASSWORD"));
        assertThat(pages.get("/overview").body()).contains("Is the warehouse fresh?");
    }

    @Override
    public void close() {
        processes.values().forEach(Child::kill);
        postgres.close();
    }
}
