package io.lazaret.store.reconcile;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How long it took from a commit at the source until a target showed it. Either the three writes are timed, or a marker.
 *
 * @param markerReason why nothing was written to a table of the source
 */
public record Canary(
        String target,
        Instant sentAt,
        @Nullable String markerReason,
        @Nullable Long insertMillis,
        @Nullable Long updateMillis,
        @Nullable Long deleteMillis,
        @Nullable Long markerMillis) {
    /** For people. */
    @JsonProperty
    public String timings() {
        return markerReason == null
                ? "INSERT %d ms, UPDATE %d ms, DELETE %d ms".formatted(insertMillis, updateMillis, deleteMillis)
                : "Marker %d ms. %s".formatted(markerMillis, markerReason);
    }
}
