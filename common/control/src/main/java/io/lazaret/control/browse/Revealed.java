package io.lazaret.control.browse;

import io.lazaret.core.patch.Documents;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One held record, unmasked.
 *
 * @param payload an object, or the text of bytes that do not parse
 * @param repaired what the repair that it waits for, or had, makes of it
 * @param keptOut the fields whose values only the archive has
 */
public record Revealed(
        long recordId,
        Instant endsAt,
        JsonNode payload,
        @Nullable JsonNode repaired,
        List<String> keptOut) {
    /** Each text is absent for NULL. */
    public record Value(
            String name,
            @Nullable String held,
            boolean changed,
            @Nullable String repaired) {}

    /** None for bytes that do not parse. */
    public List<Value> values() {
        if (!payload.isObject()) {
            return List.of();
        }
        Map<String, JsonNode> before = Documents.leaves(payload);
        Map<String, JsonNode> after = repaired == null ? before : Documents.leaves(repaired);
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .filter(path -> !keptOut.contains(FieldChange.nameOf(path)))
                .map(path -> new Value(
                        FieldChange.nameOf(path),
                        FieldChange.textOf(before.get(path)),
                        !Objects.equals(before.get(path), after.get(path)),
                        FieldChange.textOf(after.get(path))))
                .toList();
    }

    /** The values stay out of a log line. */
    @Override
    public String toString() {
        return "Revealed record " + recordId;
    }
}
