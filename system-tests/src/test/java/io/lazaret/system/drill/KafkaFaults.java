package io.lazaret.system.drill;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** What befalls the brokers and their topics. */
final class KafkaFaults {
    private static final int RESENT = 300;

    private KafkaFaults() {}

    static String loseBroker(Scene scene) {
        Brokers brokers = scene.site().brokers();
        int victim = scene.dice().nextInt(Brokers.COUNT);
        brokers.kill(victim);
        Duration stall = Site.time(() -> scene.site().awaitBeacons(Site.SOURCES));
        brokers.start(victim);
        brokers.awaitInSync();
        return "Broker %d was killed. Changes flowed without it after %d s.".formatted(victim, stall.toSeconds());
    }

    /** An old stretch of every partition comes again, long after newer changes to its keys. */
    static String duplicates(Scene scene) throws ExecutionException, InterruptedException {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", scene.site().brokers().address(), "fetch.max.wait.ms", 10);
        int sent = 0;
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
                var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (String topic : List.of("raw.shop", "valid.shop", "raw.bank", "valid.bank", "valid.sales")) {
                for (int number = 0; number < Site.PARTITIONS; number++) {
                    var partition = new TopicPartition(Site.NAME + "." + topic, number);
                    consumer.assign(List.of(partition));
                    long oldest = consumer.beginningOffsets(List.of(partition)).get(partition);
                    long newest = consumer.endOffsets(List.of(partition)).get(partition);
                    long from = oldest + (long) (scene.dice().nextDouble() * (newest - oldest) / 2);
                    long to = Math.min(from + RESENT, (from + newest) / 2);
                    consumer.seek(partition, from);
                    while (consumer.position(partition) < to) {
                        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                            if (record.offset() < to) {
                                var unused = producer.send(new ProducerRecord<>(
                                        record.topic(), number, record.key(), record.value(), record.headers()));
                                sent++;
                            }
                        }
                    }
                }
            }
        }
        return "%,d old records of the raw and valid topics were delivered again.".formatted(sent);
    }

    static String retention(Scene scene) throws ExecutionException, InterruptedException {
        Site site = scene.site();
        site.post("ops", "/sources/shop/pause", Map.of("reason", "drill"));
        String lead = """
                select min(a.next_offset - v.next_offset) > 100 from reader_offset a join reader_offset v using (partition)
                where a.reader = 'archive.shop' and v.reader = 'validation.shop'""";
        Site.await("the archive to pass the paused validation")
                .until(() -> "t".equals(site.store().value(lead)));
        site.awaitBeacons(List.of("bank"));
        var expired = new HashMap<TopicPartition, RecordsToDelete>();
        for (String offset : site.store()
                .rows("select next_offset from reader_offset where reader = 'archive.shop' order by partition")) {
            expired.put(
                    new TopicPartition(Site.NAME + ".raw.shop", expired.size()),
                    RecordsToDelete.beforeOffset(Long.parseLong(offset)));
        }
        site.brokers().admin().deleteRecords(expired).all().get();
        site.post("ops", "/sources/shop/resume", Map.of("reason", "drill"));
        return "Kafka dropped records that a paused validation had not read.";
    }
}
