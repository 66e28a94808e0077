package io.lazaret.sink.postgres;

import java.util.Collection;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lists as PostgreSQL's array literals, which a statement casts to the type it needs. */
final class ArrayText {
    private ArrayText() {}

    static <T> String of(Collection<T> items, Function<T, @Nullable String> part) {
        var text = new StringBuilder(items.size() * 16 + 2).append('{');
        for (T item : items) {
            if (text.length() > 1) {
                text.append(',');
            }
            String value = part.apply(item);
            if (value == null) {
                text.append("null");
            } else {
                text.append('"')
                        .append(value.replace("\\", "\\\\").replace("\"", "\\\""))
                        .append('"');
            }
        }
        return text.append('}').toString();
    }
}
