package io.lazaret.capture.catalog;

import io.lazaret.core.event.KeyRange;
import io.lazaret.core.schema.Column;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads a partition's bounds as key ranges that hold all of its rows. */
final class PartitionBounds {
    private static final String VALUE = "(?:'(?:[^']|'')*+'|[0-9.]+)";
    private static final Pattern VALUES = Pattern.compile(VALUE);
    private static final Pattern RANGE = Pattern.compile("FOR VALUES FROM \\(%1$s\\) TO \\(%1$s\\)".formatted(VALUE));
    private static final Pattern LIST = Pattern.compile("FOR VALUES IN \\(%1$s(?:, %1$s){0,19}\\)".formatted(VALUE));

    private PartitionBounds() {}

    /** Empty for bounds that no range can stand for: a hash, a default, an open end, or text in a locale's order. */
    static List<KeyRange> ranges(String bounds, Column column) {
        boolean range = RANGE.matcher(bounds).matches() && !KeyRange.isText(column);
        if (!KeyRange.suits(column) || !(range || LIST.matcher(bounds).matches())) {
            return List.of();
        }
        List<String> values = VALUES.matcher(bounds)
                .results()
                .map(MatchResult::group)
                .map(value -> value.startsWith("'")
                        ? value.substring(1, value.length() - 1).replace("''", "'")
                        : value)
                .toList();
        return range
                ? List.of(new KeyRange(column.name(), values.get(0), values.get(1)))
                : values.stream()
                        .map(value -> new KeyRange(column.name(), value, value))
                        .toList();
    }
}
