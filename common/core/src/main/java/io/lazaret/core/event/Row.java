package io.lazaret.core.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.wire.Wire;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Named values, each PostgreSQL's own text or NULL. Rows of one table share their list of names. Most values only pass
 * through, so one may stay in the bytes that it came in until somebody asks for its string.
 */
public final class Row {
    private static final byte[] NO_BYTES = {};
    private static final int[] NO_SPANS = {};

    private final List<String> names;
    private final @Nullable String[] values;
    private final byte[] utf8;

    /** Where each value begins and ends in the bytes. It ends at zero if it is not there. */
    private final int[] spans;

    /** Takes values as bytes. */
    public interface Output {
        void text(byte[] utf8, int from, int to);

        void absent();
    }

    /** Gathers the values of one row from bytes that nobody changes afterwards. */
    public static final class Builder {
        private final byte[] utf8;
        private @Nullable String[] values;
        private int[] spans;
        private int size;

        public Builder(byte[] utf8, int likelySize) {
            this.utf8 = utf8;
            values = new String[likelySize];
            spans = new int[2 * likelySize];
        }

        public void add(@Nullable String value) {
            makeRoom();
            values[size++] = value;
        }

        public void add(int from, int to) {
            makeRoom();
            values[size] = from == to ? "" : null;
            spans[2 * size] = from;
            spans[2 * size++ + 1] = to;
        }

        private void makeRoom() {
            if (size == values.length) {
                values = Arrays.copyOf(values, 2 * size + 1);
                spans = Arrays.copyOf(spans, 2 * values.length);
            }
        }

        public Row build(List<String> names) {
            return new Row(names, size == values.length ? values : Arrays.copyOf(values, size), utf8, spans);
        }
    }

    /** Takes the array over: the caller must not change it afterwards. */
    public Row(List<String> names, @Nullable String[] values) {
        this(names, values, NO_BYTES, NO_SPANS);
    }

    private Row(List<String> names, @Nullable String[] values, byte[] utf8, int[] spans) {
        if (names.size() != values.length) {
            throw new IllegalArgumentException("%d names for %d values".formatted(names.size(), values.length));
        }
        this.names = names;
        this.values = values;
        this.utf8 = utf8;
        this.spans = spans;
    }

    public List<String> names() {
        return names;
    }

    public int size() {
        return values.length;
    }

    public @Nullable String value(int index) {
        String value = values[index];
        if (value == null && isInBytes(index)) {
            value = new String(utf8, spans[2 * index], spans[2 * index + 1] - spans[2 * index], UTF_8);
            values[index] = value;
        }
        return value;
    }

    /** NULL for a column that the row does not have, too. */
    public @Nullable String value(String name) {
        int index = names.indexOf(name);
        return index < 0 ? null : value(index);
    }

    public void write(int index, Output output) {
        String value = values[index];
        if (isInBytes(index)) {
            output.text(utf8, spans[2 * index], spans[2 * index + 1]);
        } else if (value == null) {
            output.absent();
        } else {
            byte[] bytes = value.getBytes(UTF_8);
            output.text(bytes, 0, bytes.length);
        }
    }

    private boolean isInBytes(int index) {
        return spans.length > 0 && spans[2 * index + 1] > 0;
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

    private @Nullable String[] strings() {
        for (int i = 0; i < values.length; i++) {
            values[i] = value(i);
        }
        return values;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row row && Arrays.equals(strings(), row.strings()) && names.equals(row.names);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(strings());
    }

    /** Names only, so that a row in a log line shows no payload. */
    @Override
    public String toString() {
        return "Row" + names;
    }
}
