package io.lazaret.store.alert;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something that needs a person's eye. Its message holds no payload.
 *
 * @param source a source or stream, or else the part of Lazaret that it is about
 * @param code its kind, and after a colon which table, target or component is meant
 */
public record Alert(
        long id,
        String source,
        String code,
        String message,
        Instant raisedAt,
        @Nullable Instant acknowledgedAt,
        @Nullable String acknowledgedBy,
        @Nullable Instant clearedAt) {
    private static final Set<String> CRITICAL_KINDS = Set.of(
            "BLOCKED",
            "SCHEMA_CHANGED",
            "SERVICE_ABSENT",
            "SLOT_ORPHANED",
            "SOURCE_HALTED",
            "STORE_BEHIND",
            "TABLE_DROPPED",
            "TARGET_ALTERED",
            "TOPIC_GAP",
            "UNEXPLAINED_ROWS",
            "WAL_BUDGET");

    public enum Severity {
        WARNING,
        /** Records have stopped, a target is wrong, or a source is at risk. */
        CRITICAL
    }

    /** The heading of its entry in the runbook. */
    @JsonProperty
    public String kind() {
        return code.split(":", 2)[0];
    }

    @JsonProperty
    public Severity severity() {
        return CRITICAL_KINDS.contains(kind()) ? Severity.CRITICAL : Severity.WARNING;
    }

    /** Whether somebody has said that they are dealing with it. */
    public boolean acknowledged() {
        return acknowledgedAt != null;
    }
}
