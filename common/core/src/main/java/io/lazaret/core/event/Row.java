package io.lazaret.core.event;

import io.lazaret.core.wire.Wire;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Named values, each PostgreSQL's own text or NULL. Rows of one table share their list of names. */
public final class Row {
    private final List<String> names;
    private final @Nullable String[] values;

    /** Takes the array over: the caller must not change it afterwards. */
    public Row(List<String> names, @Nullable String[] values) {
        if (names.size() != values.length) {
            throw new IllegalArgumentException("%d names for %d values".formatted(names.size(), values.length));
        }
        this.names = names;
        this.values = values;
    }

    public List<String> names() {
        return names;
    }

    public int size() {
        return values.length;
    }

    public @Nullable String value(int index) {
        return values[index];
    }

    /** NULL for a column that the row does not have, too. */
    public @Nullable String value(String name) {
        int index = names.indexOf(name);
        return index < 0 ? null : values[index];
    }

    public Row select(List<String> wanted) {
        var selected = new String[wanted.size()];
        for (int i = 0; i < selected.length; i++) {
            selected[i] = value(wanted.get(i));
        }
        return new Row(wanted, selected);
    }

    /** The values as a JSON array. Two keys are the same exactly when this text is. */
    public String text() {
        return Wire.text(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row row && Arrays.equals(values, row.values) && names.equals(row.names);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }

    /** Names only, so that a row in a log line shows no payload. */
    @Override
    public String toString() {
        return "Row" + names;
    }
}
