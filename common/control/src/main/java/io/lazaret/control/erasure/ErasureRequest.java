package io.lazaret.control.erasure;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to erase from one source or stream: one of a subject, a table with a key, and an event id. All are compared as
 * exact text.
 *
 * @param subject a value of the field that the contracts name as {@code subject_field}
 * @param key its values, in the order of the table's columns
 * @param eventId an event's own id or its {@code batch:line}; of a change, it stands for the whole row
 * @param reason it is kept for good, so it names a case and not a person
 */
public record ErasureRequest(
        @Nullable String source,
        @Nullable String subject,
        @Nullable String table,
        @Nullable List<String> key,
        @Nullable String eventId,
        @Nullable String reason) {

    /** The values stay out of a log line. */
    @Override
    public String toString() {
        return "An erasure in " + source;
    }
}
