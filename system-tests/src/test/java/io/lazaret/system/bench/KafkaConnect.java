package io.lazaret.system.bench;

import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.Foreign;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import java.nio.file.Path;
import java.util.List;

/** The usual stack, tuned for throughput: Debezium's source, a topic of JSON, and Debezium's JDBC sink. */
final class KafkaConnect implements AutoCloseable {
    static final String NAME = "Kafka Connect + Debezium";
    static final String SLOT = "connect";

    /** Without it, an update writes a placeholder over each large value that it has left alone. */
    private static final String RESELECT = """
            post.processors=reselect
            post.processors.reselect.type=io.debezium.processors.reselect.ReselectColumnsPostProcessor
            post.processors.reselect.reselect.null.values=false
            """;

    final TestDatabase target;

    private final Broker broker = new Broker();
    private final Path folder = Scratch.folder("connect");
    private final List<String> command;
    private Child worker;

    KafkaConnect(Rig rig, Shape shape) {
        target = rig.targets.database("connect");
        target.sql(shape.table());
        rig.shop.sql("create publication connect for table orders");
        command = Child.with(
                Child.java(
                        Foreign.classPath(Rig.ROOT.resolve("system-tests/kafka-connect/pom.xml")),
                        "org.apache.kafka.connect.cli.ConnectStandalone",
                        "-Xmx" + Rig.USUAL_HEAP,
                        "-XX:+UseParallelGC",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=error"),
                file("worker", workerSettings()),
                file("sink", sinkSettings()),
                file("source", sourceSettings(rig.shop) + (shape == Shape.TOAST ? RESELECT : "")));
    }

    private String file(String name, String settings) {
        return Scratch.write(folder.resolve(name + ".properties"), settings).toString();
    }

    private String workerSettings() {
        return """
                bootstrap.servers=%s
                listeners=http://%s:%d
                offset.storage.file.filename=%s
                plugin.discovery=service_load
                key.converter=org.apache.kafka.connect.json.JsonConverter
                value.converter=org.apache.kafka.connect.json.JsonConverter
                producer.compression.type=lz4
                producer.batch.size=3145728
                producer.linger.ms=80
                consumer.max.partition.fetch.bytes=4194304
                consumer.max.poll.records=10000
                """.formatted(broker.address, Loopback.HOST, Loopback.freePort(), folder.resolve("offsets"));
    }

    private static String sourceSettings(TestDatabase shop) {
        return """
                name=source
                connector.class=io.debezium.connector.postgresql.PostgresConnector
                database.hostname=%s
                database.port=%d
                database.dbname=%s
                database.user=%s
                database.password=%s
                plugin.name=pgoutput
                slot.name=%s
                publication.name=connect
                topic.prefix=shop
                table.include.list=public.orders
                tombstones.on.delete=false
                max.batch.size=8192
                max.queue.size=32768
                poll.interval.ms=5
                """.formatted(
                        Loopback.HOST,
                        shop.server().port(),
                        shop.name(),
                        shop.database().username(),
                        shop.database().password(),
                        SLOT);
    }

    private String sinkSettings() {
        return """
                name=sink
                connector.class=io.debezium.connector.jdbc.JdbcSinkConnector
                topics=shop.public.orders
                connection.url=%s
                connection.username=%s
                connection.password=%s
                collection.name.format=orders
                insert.mode=upsert
                primary.key.mode=record_key
                delete.enabled=true
                batch.size=10000
                use.reduction.buffer=true
                """.formatted(
                target.url(), target.database().username(), target.database().password());
    }

    /** The worker and its broker. */
    Child[] start() {
        worker = new Child(command);
        return new Child[] {worker, broker.process};
    }

    void stop() {
        worker.close();
    }

    @Override
    public void close() {
        stop();
        broker.process.close();
    }
}
