package io.lazaret.system.bench;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestLazaret;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The time runs from the first record on the raw topic until each event is in the fact table or held. */
@Command(
        name = "events",
        description = "Drain a topic of events into the fact table: 0.2%% bad, then a fifth as many, all bad.")
final class Events implements Runnable {
    @Option(names = "--size", description = "Events on the topic.")
    private int size = 2_000_000;

    @Override
    public void run() {
        var rig = new Rig();
        var broker = new Broker();
        drain(rig, broker, "0.2% bad", new OrderEvents(size, 500));
        rig.warehouse.sql("drop schema events, events_history, lazaret cascade");
        drain(rig, broker, "all bad", new OrderEvents(size / 5, 1));
    }

    private static void drain(Rig rig, Broker broker, String kind, OrderEvents events) {
        String topic = Scratch.unique("orders");
        produce(broker, topic, events);
        rig.settle();
        try (TestLazaret lazaret = TestLazaret.embedded()
                .settings("spring.kafka.bootstrap-servers: " + broker.address)
                .settings("lazaret.streams.orders.topic: " + topic)
                .target("warehouse", rig.warehouse)
                .contract("orders", OrderEvents.CONTRACT)
                .build()) {
            Child process = lazaret.launch(Rig.launcher(Rig.USUAL_HEAP));
            awaitFirstRecord(broker, lazaret.name() + ".raw.orders", process);
            Meter meter = rig.meter(lazaret, process, broker.process);
            process.awaitOutput("Lazaret is ready");
            Meter.Reading reading = events.awaitAll(rig, lazaret, process, meter);
            new Results("%,d events, %s, 20 checks".formatted(events.count(), kind), events.count(), "events/s")
                    .add("Lazaret and its broker", reading);
        }
    }

    private static void produce(Broker broker, String topic, OrderEvents events) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                broker.address,
                "compression.type",
                "lz4",
                "batch.size",
                256 << 10,
                "linger.ms",
                50);
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            for (int number = 1; number <= events.count(); number++) {
                var unused = producer.send(new ProducerRecord<>(topic, events.event(number)));
            }
        }
    }

    private static void awaitFirstRecord(Broker broker, String topic, Child process) {
        var partition = new TopicPartition(topic, 0);
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address))) {
            Rig.patiently(process)
                    .until(() -> admin.listTopics().names().get().contains(topic)
                            && admin.listOffsets(Map.of(partition, OffsetSpec.latest()))
                                            .partitionResult(partition)
                                            .get()
                                            .offset()
                                    > 0);
        }
    }
}
