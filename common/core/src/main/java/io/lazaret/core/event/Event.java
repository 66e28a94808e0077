package io.lazaret.core.event;

import io.lazaret.core.schema.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A business event that has passed its contract, as a row of the fact table.
 *
 * @param schemaVersion the row's shape, registered for {@link #table}
 * @param eventId the value of the contract's id field, or else {@link Provenance#recordId}
 * @param eventVersion the value of the contract's version field, or else zero; a higher one is a correction
 * @param revision zero for what came in, and one more for each repair of it
 * @param contentHash equal for equal values, however they were spelled or ordered
 * @param onlyTarget set on the repair of an event that this one target refused
 */
public record Event(
        String source,
        int schemaVersion,
        String eventId,
        long eventVersion,
        int revision,
        String contentHash,
        Instant effectiveAt,
        Provenance provenance,
        Row row,
        @Nullable String onlyTarget)
        implements Message {
    /** The names of {@link #key}. */
    public static final List<String> KEY = List.of("event_id", "event_version");

    public TableName table() {
        return TableName.ofStream(source);
    }

    /** What the fact table is idempotent on. */
    public Row key() {
        return new Row(KEY, new String[] {eventId, Long.toString(eventVersion)});
    }

    /** The id is a value of the payload, so it stays out of a log line. */
    @Override
    public String toString() {
        return "Event " + provenance.recordId();
    }
}
