package io.lazaret.platform.kafka;

import static java.util.Objects.requireNonNull;

import io.lazaret.platform.blob.Blobs;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.springframework.stereotype.Component;

/** Looks at the newest records of a topic. It joins no group and moves nobody's offset. */
@Component
public final class TopicTail {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    /** An idle source has little but barriers at its end, so the search goes further back, by this factor a round. */
    private static final int WIDENING = 4;

    private static final long FURTHEST_BACK = 1 << 20;

    private final Topics topics;
    private final LargeRecords largeRecords;

    TopicTail(Topics topics, Blobs blobs) {
        this.topics = topics;
        this.largeRecords = new LargeRecords(blobs);
    }

    /**
     * Offers records, newer stretches first, until enough are taken, the topic has no more, or the time is up.
     *
     * @param taker says whether a record was of use
     */
    public void read(Topic topic, int wanted, Instant deadline, Predicate<byte[]> taker) {
        List<TopicPartition> partitions = IntStream.range(0, topic.partitions())
                .mapToObj(partition -> new TopicPartition(topic.name(), partition))
                .toList();
        try (KafkaConsumer<byte[], byte[]> consumer = topics.consumer("tail." + UUID.randomUUID())) {
            Map<TopicPartition, Long> first = consumer.beginningOffsets(partitions, PATIENCE);
            Map<TopicPartition, Long> unreadBelow = new HashMap<>(consumer.endOffsets(partitions, PATIENCE));
            int taken = 0;
            for (long span = Math.max(1, wanted / partitions.size()); span <= FURTHEST_BACK; span *= WIDENING) {
                for (TopicPartition partition : partitions) {
                    long end = requireNonNull(unreadBelow.get(partition));
                    long start = Math.max(requireNonNull(first.get(partition)), end - span);
                    unreadBelow.put(partition, start);
                    if (start < end && taken < wanted) {
                        consumer.assign(List.of(partition));
                        consumer.seek(partition, start);
                        taken += readStretch(consumer, partition, end, wanted - taken, deadline, taker);
                    }
                }
            }
        }
    }

    private int readStretch(
            KafkaConsumer<byte[], byte[]> consumer,
            TopicPartition partition,
            long end,
            int wanted,
            Instant deadline,
            Predicate<byte[]> taker) {
        int taken = 0;
        while (taken < wanted && Instant.now().isBefore(deadline) && consumer.position(partition, PATIENCE) < end) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                if (taken < wanted && record.offset() < end && taker.test(largeRecords.resolve(record.value()))) {
                    taken++;
                }
            }
        }
        return taken;
    }
}
