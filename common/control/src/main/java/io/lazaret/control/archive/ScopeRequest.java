package io.lazaret.control.archive;

import org.jspecify.annotations.Nullable;

/**
 * A part of the archive as a person names it. Every bound is included.
 *
 * @param source a source or a stream
 * @param keyFrom the lowest value of the table's leading key column, as PostgreSQL writes it
 * @param timeFrom the earliest commit at the source, or arrival of an event, in ISO 8601
 */
public record ScopeRequest(
        @Nullable String source,
        @Nullable String table,
        @Nullable String keyFrom,
        @Nullable String keyTo,
        @Nullable String timeFrom,
        @Nullable String timeTo) {

    public static final ScopeRequest NONE = new ScopeRequest(null, null, null, null, null, null);

    @Override
    public String toString() {
        return "A scope in " + source;
    }
}
