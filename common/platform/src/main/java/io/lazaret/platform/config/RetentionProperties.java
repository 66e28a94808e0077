package io.lazaret.platform.config;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How long quarantine keeps what is settled. Open records never expire.
 *
 * @param settledRecords counted from the settling; by default the archive's retention
 */
public record RetentionProperties(@Nullable Duration settledRecords) {

    public Duration settledRecords(ArchiveProperties archive) {
        return Objects.requireNonNullElse(settledRecords, archive.retention());
    }

    /** A replay from the archive needs the record to know that a change was repaired or dropped. */
    void requireToOutlast(ArchiveProperties archive) {
        if (settledRecords(archive).compareTo(archive.enabled() ? archive.retention() : Duration.ofHours(1)) < 0) {
            throw new IllegalArgumentException(
                    "lazaret.retention.settled-records must be at least 1h, and while the archive is on at least lazaret.archive.retention: a replay would undo the repairs and drops that were forgotten. Raise the one or lower the other.");
        }
    }
}
