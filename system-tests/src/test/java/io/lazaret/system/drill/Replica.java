package io.lazaret.system.drill;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.RestClient;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** One Lazaret process, started by the launcher that users run. Servers know it by its application name. */
final class Replica {
    private static final int ENDED_BY_SIGTERM = 143;

    private final String name;
    private final Set<Service> services;
    private final Path config;
    private final Path log;
    private final int port = Loopback.freePort();
    private volatile Child process;
    private volatile boolean awake;

    Replica(String name, Set<Service> services, Path config, Path logs) {
        this.name = name;
        this.services = services;
        this.config = config;
        this.log = logs.resolve(name + ".log");
    }

    boolean runs(Service service) {
        return services.contains(service);
    }

    String applicationName() {
        return "lazaret-" + name;
    }

    String url() {
        return "http://%s:%d".formatted(Loopback.HOST, port);
    }

    /** Whether the drill means it to be running just now. */
    boolean isAwake() {
        return awake;
    }

    ProcessHandle handle() {
        return process.handle();
    }

    void start() {
        process = new Child(
                List.of(
                        "env",
                        "JAVA_OPTS=-Xmx512m -XX:TieredStopAtLevel=1 "
                                + System.getenv().getOrDefault("JAVA_OPTS", ""),
                        "SERVER_PORT=" + port,
                        "REPLICA=" + applicationName(),
                        Site.ROOT.resolve("lazaret").toString(),
                        "run",
                        config.toString(),
                        "--only",
                        services.stream().map(Service::toString).collect(joining(","))),
                log);
        awake = true;
    }

    void awaitReady() {
        Site.await(name + " to be ready")
                .failFast(process::requireAlive)
                .until(() -> new RestClient(url(), null)
                                .getRoot("/actuator/health/readiness")
                                .status()
                        == 200);
    }

    void kill() {
        awake = false;
        if (process != null) {
            process.kill();
        }
    }

    void stop() {
        awake = false;
        process.close();
        assertThat(process.awaitExit()).as("the exit code of %s", name).isEqualTo(ENDED_BY_SIGTERM);
    }

    void signal(String signal) {
        awake = signal.equals("CONT");
        assertThat(new Child(List.of("kill", "-" + signal, "" + handle().pid())).awaitExit())
                .isZero();
    }

    @Override
    public String toString() {
        return name;
    }
}
