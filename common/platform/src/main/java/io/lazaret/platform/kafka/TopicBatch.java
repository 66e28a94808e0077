package io.lazaret.platform.kafka;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Records of one topic, in order within each partition, and the offsets that must move with their effects. */
public record TopicBatch(Topic topic, List<Entry> entries, List<Advance> advances) {
    /** A record that travelled by reference has its real value here. Barriers and markers have no key. */
    @SuppressWarnings("ArrayRecordComponent") // Copying every record would cost more than it protects.
    public record Entry(
            int partition, long offset, byte @Nullable [] key, byte[] value, Headers headers, long timestamp) {
        /** One that does not come straight from Kafka has no timestamp. */
        public Entry(int partition, long offset, byte @Nullable [] key, byte[] value, Headers headers) {
            this(partition, offset, key, value, headers, ConsumerRecord.NO_TIMESTAMP);
        }
    }

    /** A partition's stored offset must be {@code from}, and becomes {@code to}. */
    public record Advance(int partition, long from, long to) {}

    /** The first entries alone. A handler that commits only these must then ask for a restart. */
    public TopicBatch first(int count) {
        List<Entry> kept = entries.subList(0, count);
        var ends = new long[topic.partitions()];
        kept.forEach(entry -> ends[entry.partition()] = entry.offset() + 1);
        return new TopicBatch(
                topic,
                kept,
                advances.stream()
                        .map(advance -> new Advance(
                                advance.partition(),
                                advance.from(),
                                Math.max(advance.from(), ends[advance.partition()])))
                        .toList());
    }
}
