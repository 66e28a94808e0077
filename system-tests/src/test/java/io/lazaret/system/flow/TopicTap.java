package io.lazaret.system.flow;

import io.lazaret.core.event.Message;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.system.kit.TestKafka;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Reads a whole topic as any Kafka client would. */
final class TopicTap {
    private TopicTap() {}

    /** What one partition holds just now. */
    static List<byte[]> values(Topic topic, int number) {
        var partition = new TopicPartition(topic.name(), number);
        Map<String, Object> settings = Map.of("bootstrap.servers", TestKafka.address(), "fetch.max.wait.ms", 10);
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            long end = consumer.endOffsets(List.of(partition)).get(partition);
            var values = new ArrayList<byte[]>();
            while (consumer.position(partition) < end) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                    values.add(record.value());
                }
            }
            return values;
        }
    }

    static List<Message> messages(Topic topic, int partition) {
        return values(topic, partition).stream().map(Wire::decode).toList();
    }
}
