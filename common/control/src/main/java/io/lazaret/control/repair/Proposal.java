package io.lazaret.control.repair;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.patch.Remedy;
import io.lazaret.store.quarantine.RecordFilter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A repair as a person asks for it. {@link Remedy} explains the parts of the change, which may be combined.
 *
 * @param action {@code PATCH} if absent
 * @param standingUntil until when the repair also mends later records of the same cause
 */
public record Proposal(
        @Nullable List<Long> recordIds,
        @Nullable RecordFilter filter,
        Remedy.@Nullable Action action,
        @Nullable Map<String, JsonNode> fields,
        @Nullable JsonNode patch,
        @Nullable Map<String, String> computed,
        @Nullable String replacement,
        @Nullable String reason,
        @Nullable Instant standingUntil) {

    Selection selection() {
        return new Selection(recordIds, filter);
    }

    Remedy remedy() {
        if (computed != null && computed.values().stream().anyMatch(Objects::isNull)) {
            throw LazaretException.invalid("BAD_PATCH", "Each computed field needs an expression. Nothing was saved.");
        }
        return new Remedy(
                Objects.requireNonNullElse(action, Remedy.Action.PATCH),
                replacement,
                Objects.requireNonNullElse(fields, Map.of()),
                patch,
                Objects.requireNonNullElse(computed, Map.of()));
    }

    /** The values stay out of a log line. */
    @Override
    public String toString() {
        return "Proposal";
    }
}
