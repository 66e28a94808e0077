package io.lazaret.platform.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lazaret.core.error.LazaretException;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Where Kafka remembers the last tick that the store has made. Each record is {@code lazaret-witness 1 <tick>}. */
public final class WitnessTopic {
    private static final String MARK = "lazaret-witness 1 ";
    private static final byte[] KEY = "store".getBytes(UTF_8);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Topics topics;
    private final Topic topic;

    /** Creates the topic if it is not there. */
    public WitnessTopic(Topics topics) {
        this.topics = topics;
        this.topic = topics.witness();
    }

    /** Zero where none was ever told. */
    public long lastTick() {
        var partition = new TopicPartition(topic.name(), 0);
        KafkaConsumer<byte[], byte[]> consumer = topics.consumer("witness");
        try {
            long end = requireNonNull(consumer.endOffsets(List.of(partition)).get(partition));
            if (end == 0) {
                return 0;
            }
            consumer.assign(List.of(partition));
            consumer.seek(partition, end - 1);
            for (long began = System.nanoTime(); System.nanoTime() - began < PATIENCE.toNanos(); ) {
                List<ConsumerRecord<byte[], byte[]>> last = consumer.poll(POLL).records(partition);
                if (!last.isEmpty()) {
                    return parse(last.get(0));
                }
            }
            throw unreadable("Kafka does not give it. Check that the brokers are up.");
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private long parse(ConsumerRecord<byte[], byte[]> record) {
        String text = record.value() == null ? "" : new String(record.value(), UTF_8);
        if (!text.matches(MARK + "\\d{1,18}")) {
            throw unreadable("It is not Lazaret's. Delete the topic, if the store is known to be the latest.");
        }
        return Long.parseLong(text.substring(MARK.length()));
    }

    private LazaretException unreadable(String why) {
        return new LazaretException(
                LazaretException.Kind.UNAVAILABLE,
                "NO_WITNESS",
                "Without the last record of %s, the store cannot be shown to be as new as its topics. Nothing was started. %s"
                        .formatted(topic.name(), why));
    }

    public TopicWriter writer() {
        return topics.writer(topic);
    }

    /** Only for a tick that the store has committed. */
    public static void tell(TopicWriter writer, long tick) {
        writer.send(0, KEY, (MARK + tick).getBytes(UTF_8));
    }
}
