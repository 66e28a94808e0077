package io.lazaret.store.audit;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.springframework.format.annotation.DateTimeFormat;

/**
 * Which entries are meant. An absent or blank part means any.
 *
 * @param from the first day, in UTC
 * @param to the last day
 */
public record AuditFilter(
        @Nullable String actor,
        @Nullable String action,
        @Nullable String subject,

        @DateTimeFormat(iso = DateTimeFormat.ISO.DATE) @Nullable
        LocalDate from,

        @DateTimeFormat(iso = DateTimeFormat.ISO.DATE) @Nullable
        LocalDate to) {

    public static final AuditFilter ANY = new AuditFilter(null, null, null, null, null);

    public AuditFilter {
        actor = orAny(actor);
        action = orAny(action);
        subject = orAny(subject);
    }

    private static @Nullable String orAny(@Nullable String text) {
        return text == null || text.isBlank() ? null : Audit.storable(text);
    }
}
