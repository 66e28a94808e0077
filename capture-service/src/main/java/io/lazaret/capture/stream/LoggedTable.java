package io.lazaret.capture.stream;

import io.lazaret.capture.debezium.Tuple;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table as the log has it just now, and how its tuples become rows.
 *
 * @param positions where each of the schema's columns is in a tuple
 * @param inIdentity whether an old tuple carries each of them
 */
@SuppressWarnings("ArrayRecordComponent") // Read for every value, and never shared outside the stream.
record LoggedTable(
        long oid,
        TableSchema schema,
        List<String> columns,
        int[] positions,
        int[] keyColumns,
        boolean[] inIdentity,
        boolean hasFullIdentity,
        boolean keyIsUnique) {

    /** Whether every value is there, at least in the old tuple. */
    boolean isWhole(Tuple tuple, @Nullable Tuple old) {
        for (int i = 0; i < positions.length; i++) {
            if (holder(i, tuple, old).isUnchanged(positions[i])) {
                return false;
            }
        }
        return true;
    }

    long size(Tuple tuple, @Nullable Tuple old) {
        long size = 0;
        for (int i = 0; i < positions.length; i++) {
            size += holder(i, tuple, old).length(positions[i]);
        }
        return size;
    }

    Row row(Tuple tuple, @Nullable Tuple old) {
        // Both tuples lie in one message.
        Row.Builder row = tuple.row(positions.length);
        for (int i = 0; i < positions.length; i++) {
            holder(i, tuple, old).addTo(row, positions[i]);
        }
        return row.build(columns);
    }

    Row key(Tuple tuple, @Nullable Tuple old) {
        var values = new String[keyColumns.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = holder(keyColumns[i], tuple, old).text(positions[keyColumns[i]]);
        }
        return new Row(schema.key(), values);
    }

    private Tuple holder(int column, Tuple tuple, @Nullable Tuple old) {
        return old != null && inIdentity[column] && tuple.isUnchanged(positions[column]) ? old : tuple;
    }
}
