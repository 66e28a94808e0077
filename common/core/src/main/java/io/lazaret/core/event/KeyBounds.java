package io.lazaret.core.event;

import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.ColumnReader;
import io.lazaret.core.value.NonFinite;
import io.lazaret.core.value.Values;
import java.time.ZoneOffset;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A key range with its column's type, which says how values are ordered. */
public record KeyBounds(KeyRange range, String type) {
    /** A key from before the column was there, or had this type, is outside. */
    public Predicate<Row> matcher() {
        ColumnReader reader = ColumnReader.of(type, ZoneOffset.UTC);
        Object from = reader.read(range.from());
        Object to = reader.read(range.to());
        return key -> {
            String text = key.value(range.column());
            try {
                Object value = text == null ? null : reader.read(text);
                return value != null && compare(from, value) <= 0 && compare(value, to) <= 0;
            } catch (BadValue e) {
                return false;
            }
        };
    }

    /** PostgreSQL puts NaN above every number. */
    private static int compare(@Nullable Object left, @Nullable Object right) {
        return left == NonFinite.NAN || right == NonFinite.NAN
                ? Boolean.compare(left == NonFinite.NAN, right == NonFinite.NAN)
                : Values.compare(left, right, ZoneOffset.UTC);
    }

    /** The ends are values of the payload, so they stay out of a log line. */
    @Override
    public String toString() {
        return "a range of " + range.column();
    }
}
