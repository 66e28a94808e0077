package io.lazaret.sink.reconcile.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableSchema;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row that was read in full, as a fingerprint of each value, so that wide rows take no more memory than narrow ones.
 * The fingerprints owe nothing to the databases' checksums.
 */
public final class Image {
    private final Row key;
    private final long[] values;

    /** The row has the shape's columns, in its order. */
    public Image(TableSchema shape, Row row) {
        key = row.select(shape.key());
        values = new long[row.size()];
        Arrays.setAll(values, i -> fingerprint(row.value(i)));
    }

    private static long fingerprint(@Nullable String value) {
        return value == null
                ? 0
                : Hashing.farmHashFingerprint64().hashString(value, UTF_8).asLong();
    }

    public Row key() {
        return key;
    }

    /** For the rows of one key. Where the source does not enforce the key, a target keeps one of those that share it. */
    public static boolean agree(List<Image> atSource, List<Image> atTarget) {
        return atTarget.isEmpty()
                ? atSource.isEmpty()
                : atTarget.size() == 1 && atSource.stream().anyMatch(atTarget.get(0)::isSameAs);
    }

    private boolean isSameAs(Image other) {
        return Arrays.equals(values, other.values);
    }

    public boolean has(int column, @Nullable String value) {
        return values[column] == fingerprint(value);
    }

    boolean differsAt(int column, Image other) {
        return values[column] != other.values[column];
    }
}
