package io.lazaret.core.event;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where a business event came from. The lines of a batch arrive in ascending order on each partition, so one at or
 * below the highest seen is a redelivery.
 *
 * @param line where the record begins in its file, from 1; for a Kafka topic, its offset
 * @param batchUri where the batch's bytes are kept
 * @param checksum SHA-256 of the batch's bytes, in hex; a topic has none
 */
public record Provenance(
        String batch, long line, String batchUri, @Nullable String checksum, Instant receivedAt) {
    /** Names this one record and reveals nothing of it. */
    public String recordId() {
        return batch + ":" + line;
    }

    public String rawUri() {
        return batchUri + "#" + line;
    }

    /** Of an event, before or after validation. No other message has one. */
    public static Provenance of(Message event) {
        return event instanceof RawEvent raw ? raw.provenance() : ((Event) event).provenance();
    }
}
