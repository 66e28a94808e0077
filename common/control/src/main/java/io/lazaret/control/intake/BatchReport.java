package io.lazaret.control.intake;

import io.lazaret.core.intake.Format;
import io.lazaret.store.batch.Batch;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch and what has become of its records: {@code recordCount = applied + held + duplicate + dropped + erased + pending}.
 * With several targets, these figures are those of the one that is furthest behind.
 *
 * @param held those that went into quarantine, whatever became of them there
 * @param waitsBecause what keeps pending records from flowing, if anything does
 * @param repeated in the answer to an upload: these bytes had been accepted before, so nothing was added
 */
public record BatchReport(
        String id,
        String stream,
        String name,
        Format format,
        Batch.Status status,
        @Nullable String failure,
        List<String> notices,
        boolean repeated,
        long recordCount,
        long applied,
        long held,
        long duplicate,
        long dropped,
        long erased,
        long pending,
        @Nullable String waitsBecause,
        List<ReasonCount> reasons,
        long sizeBytes,
        @Nullable String checksum,
        String rawUri,
        Instant receivedAt,
        String receivedBy) {

    public enum Effect {
        HELD,
        DROPPED,
        WARNED
    }

    /** A record with two reasons counts under both. */
    public record ReasonCount(String code, Effect effect, int ruleVersion, long records) {}
}
