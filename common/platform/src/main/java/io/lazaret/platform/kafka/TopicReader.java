package io.lazaret.platform.kafka;

import static java.util.Objects.requireNonNull;

import io.lazaret.platform.work.Worker;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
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

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Topic topic;
    private final UnaryOperator<byte[]> resolver;
    private final BatchLimits limits;

    /** By partition: where the last batch ended, and where the one being gathered does. */
    private final Map<Integer, Long> offsets = new HashMap<>();

    private final Map<Integer, Long> ends = new TreeMap<>();

    private List<TopicBatch.Entry> gathered = new ArrayList<>();
    private long gatheredBytes;
    private boolean leaving;
    private long dueNanos = System.nanoTime();

    TopicReader(
            KafkaConsumer<byte[], byte[]> consumer, Topic topic, UnaryOperator<byte[]> resolver, BatchLimits limits) {
        this.consumer = consumer;
        this.topic = topic;
        this.resolver = resolver;
        this.limits = limits;
    }

    /** Begins again at the oldest records. Only for a gap that a full sync is closing. */
    public void bridgeGap(TopicHandler handler) throws SQLException {
        Map<Integer, Long> oldest = oldestOffsets();
        handler.withOffsets((table, connection) -> {
            table.forget(connection);
            return table.begin(connection, topic, oldest);
        });
    }

    /** Reads until the worker stops or the handler wants a restart, and tells {@code onProgress} of each round that went well. */
    public void read(Worker worker, TopicHandler handler, Runnable onProgress) throws Exception {
        requireOffsets(handler);
        consumer.subscribe(List.of(topic.name()), new Seeker(handler));
        while (!worker.isStopping() && !handler.wantsRestart()) {
            if (handler.isPaused()) {
                consumer.pause(consumer.assignment());
            } else {
                consumer.resume(consumer.paused());
            }
            gather(poll(), handler);
            if (ends.isEmpty()) {
                handler.idle();
            } else if (untilDue().isZero() && !handler.wantsRestart()) {
                deliver(handler);
            }
            if (!offsets.isEmpty()) {
                onProgress.run();
            }
        }
        leaving = worker.isStopping();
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
            return consumer.poll(ends.isEmpty() ? POLL : untilDue());
        } catch (OffsetOutOfRangeException e) {
            throw new GapException(topic, "Kafka no longer has the records at " + e.offsetOutOfRangePartitions());
        }
    }

    private Duration untilDue() {
        return Duration.ofNanos(Math.max(0, dueNanos - System.nanoTime()));
    }

    private void gather(ConsumerRecords<byte[], byte[]> records, TopicHandler handler) throws Exception {
        for (TopicPartition partition : records.partitions()) {
            for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                if (gatheredBytes >= limits.bytes() || gathered.size() >= limits.records()) {
                    gathered.forEach(entry -> ends.put(entry.partition(), entry.offset() + 1));
                    deliver(handler);
                    if (handler.wantsRestart()) {
                        return;
                    }
                }
                byte[] value = record.value() == null ? new byte[0] : resolver.apply(record.value());
                gathered.add(new TopicBatch.Entry(
                        record.partition(),
                        record.offset(),
                        record.key(),
                        value,
                        record.headers(),
                        record.timestamp()));
                gatheredBytes += value.length;
            }
        }
        // These lie past the marks that end a sender's transactions, whose expiry must not look like a gap.
        records.nextOffsets().forEach((partition, next) -> ends.put(partition.partition(), next.offset()));
    }

    private void deliver(TopicHandler handler) throws Exception {
        var advances = new ArrayList<TopicBatch.Advance>();
        ends.forEach((partition, end) ->
                advances.add(new TopicBatch.Advance(partition, requireNonNull(offsets.put(partition, end)), end)));
        var batch = new TopicBatch(topic, gathered, advances);
        gathered = new ArrayList<>();
        gatheredBytes = 0;
        ends.clear();
        dueNanos = System.nanoTime() + handler.linger().toNanos();
        handler.handle(batch);
    }

    /** A reader that will be back keeps its partitions. One whose process is stopping hands them over at once. */
    @Override
    public void close() {
        consumer.close(
                leaving
                        ? CloseOptions.timeout(Duration.ofSeconds(1))
                                .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                        : CloseOptions.timeout(Duration.ofMillis(200)));
    }

    /** Puts each partition that the group hands over at its stored offset. */
    private final class Seeker implements ConsumerRebalanceListener {
        private final TopicHandler handler;

        Seeker(TopicHandler handler) {
            this.handler = handler;
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            for (TopicPartition partition : partitions) {
                offsets.remove(partition.partition());
                ends.remove(partition.partition());
                gathered.removeIf(entry -> entry.partition() == partition.partition());
            }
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
