package io.lazaret.platform.config;

import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * How hard a sync may work its source.
 *
 * @param maxRate the ceiling in bytes of row text a second, under which the rate follows the source's load
 * @param readers chunks read at the same time
 * @param chunkSize about how much row text one chunk holds
 */
public record SyncProperties(
        @DefaultValue("200MB") DataSize maxRate,
        @DefaultValue("2") int readers,
        @DefaultValue("8MB") DataSize chunkSize) {
    public SyncProperties {
        if (maxRate.toBytes() < 1 || readers < 1 || readers > 32 || chunkSize.toBytes() < 1) {
            throw new IllegalArgumentException(
                    "sync.max-rate and sync.chunk-size must be above zero, and sync.readers from 1 to 32.");
        }
    }
}
