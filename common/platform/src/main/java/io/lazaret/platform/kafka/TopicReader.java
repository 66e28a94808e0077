package io.lazaret.platform.kafka;

import io.lazaret.platform.work.Worker;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/** Feeds a topic to a handler from the handler's own offsets. It never resets one: a gap ends the reading. */
public final class TopicReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(500);
    private static final int BATCH_BYTES = 16 << 20;

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Topic topic;
    private final LargeRecords largeRecords;
    private final Map<Integer, Long> offsets = new HashMap<>();

    TopicReader(KafkaConsumer<byte[], byte[]> consumer, Topic topic, LargeRecords largeRecords) {
        this.consumer = consumer;
        this.topic = topic;
        this.largeRecords = largeRecords;
    }

    /** Begins again at the oldest records. Only for a gap that a full sync is closing. */
    public void bridgeGap(TopicHandler handler) throws SQLException {
        Map<Integer, Long> oldest = oldestOffsets();
        handler.withOffsets((table, connection) -> {
            table.forget(connection);
            return table.begin(connection, topic, oldest);
        });
    }

    /** Reads until the worker stops, and tells {@code onProgress} of each round that went well. */
    public void read(Worker worker, TopicHandler handler, Runnable onProgress) throws Exception {
        requireOffsets(handler);
        consumer.subscribe(List.of(topic.name()), new Seeker(handler));
        while (!worker.isStopping()) {
            if (handler.isPaused()) {
                consumer.pause(consumer.assignment());
            } else {
                consumer.resume(consumer.paused());
            }
            ConsumerRecords<byte[], byte[]> records = poll();
            if (records.isEmpty()) {
                handler.idle();
            } else {
                handle(records, handler);
            }
            if (!offsets.isEmpty()) {
                onProgress.run();
            }
        }
    }

    private void requireOffsets(TopicHandler handler) throws SQLException {
        if (handler.withOffsets((table, connection) -> table.load(connection, topic))
                .isEmpty()) {
            Map<Integer, Long> oldest = oldestOffsets();
            if (!handler.mayBeginLate() && oldest.values().stream().anyMatch(offset -> offset > 0)) {
                throw new GapException(topic, "the reader has no offsets and the topic's first records are gone");
            }
            handler.withOffsets((table, connection) -> table.begin(connection, topic, oldest));
        }
    }

    private Map<Integer, Long> oldestOffsets() {
        var partitions = IntStream.range(0, topic.partitions())
                .mapToObj(number -> new TopicPartition(topic.name(), number))
                .toList();
        return consumer.beginningOffsets(partitions).entrySet().stream()
                .collect(Collectors.toMap(entry -> entry.getKey().partition(), Map.Entry::getValue));
    }

    private ConsumerRecords<byte[], byte[]> poll() {
        try {
            return consumer.poll(POLL);
        } catch (OffsetOutOfRangeException e) {
            throw new GapException(topic, "Kafka no longer has the records at " + e.offsetOutOfRangePartitions());
        }
    }

    private void handle(ConsumerRecords<byte[], byte[]> records, TopicHandler handler) throws Exception {
        var entries = new ArrayList<TopicBatch.Entry>(records.count());
        long bytes = 0;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            byte[] value = largeRecords.resolve(record.value());
            entries.add(new TopicBatch.Entry(record.partition(), record.offset(), record.key(), value));
            bytes += value.length;
            if (bytes >= BATCH_BYTES) {
                deliver(entries, handler);
                entries = new ArrayList<>();
                bytes = 0;
            }
        }
        if (!entries.isEmpty()) {
            deliver(entries, handler);
        }
    }

    private void deliver(List<TopicBatch.Entry> entries, TopicHandler handler) throws Exception {
        var ends = new long[topic.partitions()];
        entries.forEach(entry -> ends[entry.partition()] = entry.offset() + 1);
        var advances = new ArrayList<TopicBatch.Advance>();
        for (int partition = 0; partition < ends.length; partition++) {
            if (ends[partition] > 0) {
                advances.add(new TopicBatch.Advance(
                        partition, Objects.requireNonNull(offsets.put(partition, ends[partition])), ends[partition]));
            }
        }
        handler.handle(new TopicBatch(topic, entries, advances));
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ofMillis(200)));
    }

    /** Puts each partition that the group hands over at its stored offset. */
    private final class Seeker implements ConsumerRebalanceListener {
        private final TopicHandler handler;

        Seeker(TopicHandler handler) {
            this.handler = handler;
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            partitions.forEach(partition -> offsets.remove(partition.partition()));
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            try {
                Map<Integer, Long> stored = handler.withOffsets((table, connection) -> table.load(connection, topic));
                for (TopicPartition partition : partitions) {
                    Long offset = stored.get(partition.partition());
                    if (offset == null) {
                        throw new GapException(
                                topic, "partition %d has no stored offset".formatted(partition.partition()));
                    }
                    offsets.put(partition.partition(), offset);
                    consumer.seek(partition, offset);
                }
                if (handler.isPaused()) {
                    consumer.pause(partitions);
                }
                handler.assigned(Set.copyOf(offsets.keySet()));
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
