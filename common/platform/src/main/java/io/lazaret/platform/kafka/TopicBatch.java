package io.lazaret.platform.kafka;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records of one topic, in order within each partition, and the offsets that must move with their effects. */
public record TopicBatch(Topic topic, List<Entry> entries, List<Advance> advances) {
    /** A record that travelled by reference has its real value here. Barriers and markers have no key. */
    @SuppressWarnings("ArrayRecordComponent") // Copying every record would cost more than it protects.
    public record Entry(int partition, long offset, byte @Nullable [] key, byte[] value) {}

    /** A partition's stored offset must be {@code from}, and becomes {@code to}. */
    public record Advance(int partition, long from, long to) {}
}
