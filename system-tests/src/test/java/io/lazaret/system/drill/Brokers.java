package io.lazaret.system.drill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.Scratch;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.storage.Formatter;

/** A Kafka cluster of three processes, each a broker and a controller. */
final class Brokers {
    static final int COUNT = 3;

    private final List<String> clients = addresses();
    private final List<String> controllers = addresses();
    private final Path folder = Scratch.folder("brokers");
    private final Child[] processes = new Child[COUNT];
    private final Path logs;
    private final Admin admin;

    Brokers(Path logs) throws Exception {
        this.logs = logs;
        String cluster = Uuid.randomUuid().toString();
        for (int node = 0; node < COUNT; node++) {
            String data = folder.resolve("data-" + node).toString();
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(node)
                    .setClusterId(cluster)
                    .setControllerListenerName("CONTROLLER")
                    .setMetadataLogDirectory(data)
                    .addDirectory(data)
                    .run();
            Scratch.write(folder.resolve(node + ".properties"), settings(node, data));
            start(node);
        }
        admin = Admin.create(Map.of("bootstrap.servers", address()));
    }

    private static List<String> addresses() {
        return Stream.generate(() -> Loopback.HOST + ":" + Loopback.freePort())
                .limit(COUNT)
                .toList();
    }

    private String settings(int node, String data) {
        String voters = IntStream.range(0, COUNT)
                .mapToObj(voter -> voter + "@" + controllers.get(voter))
                .collect(joining(","));
        return """
                process.roles=broker,controller
                node.id=%d
                log.dirs=%s
                listeners=PLAINTEXT://%s,CONTROLLER://%s
                controller.listener.names=CONTROLLER
                controller.quorum.voters=%s
                auto.create.topics.enable=false
                offsets.topic.num.partitions=3
                group.initial.rebalance.delay.ms=0
                log.cleaner.dedupe.buffer.size=2097152
                """.formatted(node, data, clients.get(node), controllers.get(node), voters);
    }

    String address() {
        return String.join(",", clients);
    }

    Admin admin() {
        return admin;
    }

    void start(int node) {
        List<String> java = Child.java(
                System.getProperty("java.class.path"),
                "kafka.Kafka",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx384m");
        processes[node] = new Child(
                Child.with(java, folder.resolve(node + ".properties").toString()),
                logs.resolve("broker-%d.log".formatted(node)));
    }

    void kill(int node) {
        processes[node].kill();
    }

    void awaitInSync() {
        Site.await("every broker to have every record")
                .failFast(() -> Stream.of(processes).forEach(Child::requireAlive))
                .until(() -> admin.describeCluster().nodes().get().size() == COUNT
                        && admin
                                .describeTopics(admin.listTopics(new ListTopicsOptions().listInternal(true))
                                        .names()
                                        .get())
                                .allTopicNames()
                                .get()
                                .values()
                                .stream()
                                .flatMap(topic -> topic.partitions().stream())
                                .allMatch(partition -> partition.isr().size() == COUNT));
    }
}
