package io.lazaret.control.browse;

import io.lazaret.core.mask.Masks;
import io.lazaret.core.patch.Documents;
import io.lazaret.core.patch.Patch;
import io.lazaret.core.value.Pointers;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One value before and after a repair, each absent for NULL. A masked field that the repair writes is always listed,
 * because leaving it out would tell that the new value equals the old.
 */
public record FieldChange(
        String path,
        String name,
        @Nullable String before,
        @Nullable String after,
        boolean masked) {

    /** Compares only what the masks show. */
    static List<FieldChange> between(@Nullable JsonNode held, JsonNode repaired, Patch patch, Masks masks) {
        Map<String, JsonNode> before = held == null ? Map.of() : Documents.leaves(masks.mask(held));
        Map<String, JsonNode> after = Documents.leaves(masks.mask(repaired));
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .filter(path -> !Objects.equals(before.get(path), after.get(path))
                        || (!masks.isOpen(path) && patch.writes(path)))
                .map(path -> new FieldChange(
                        path, nameOf(path), textOf(before.get(path)), textOf(after.get(path)), !masks.isOpen(path)))
                .toList();
    }

    static String nameOf(String pointer) {
        return String.join(".", Pointers.segments(pointer));
    }

    static @Nullable String textOf(@Nullable JsonNode value) {
        if (value == null || value.isNull()) {
            return null;
        }
        return value.isString() ? value.asString() : value.toString();
    }
}
