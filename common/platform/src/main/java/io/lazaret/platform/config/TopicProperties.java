package io.lazaret.platform.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * How Lazaret creates and writes its topics. A topic that exists is left as it is.
 *
 * @param replicas by default three, or as many brokers as there are
 * @param batchSize the most that a writer sends to a partition at once, compressed
 */
public record TopicProperties(
        @DefaultValue("3") int partitions,
        @Nullable Short replicas,
        @DefaultValue("7d") Duration retention,
        @DefaultValue("512KB") DataSize batchSize) {
    public TopicProperties {
        if (partitions < 1) {
            throw new IllegalArgumentException("lazaret.topics.partitions must be at least 1.");
        }
    }
}
