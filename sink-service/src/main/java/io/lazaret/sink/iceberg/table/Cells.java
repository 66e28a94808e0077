package io.lazaret.sink.iceberg.table;

import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** One row's values in Iceberg's internal forms, in the order of a schema's columns. */
public final class Cells implements StructLike {
    private final @Nullable Object[] values;

    public Cells(int size) {
        values = new Object[size];
    }

    public static Cells copyOf(StructLike row) {
        var copy = new Cells(row.size());
        for (int i = 0; i < row.size(); i++) {
            copy.values[i] = row.get(i, Object.class);
        }
        return copy;
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public <T> @Nullable T get(int position, Class<T> type) {
        return type.cast(values[position]);
    }

    @Override
    public <T> void set(int position, @Nullable T value) {
        values[position] = value;
    }
}
