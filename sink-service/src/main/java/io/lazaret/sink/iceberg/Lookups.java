package io.lazaret.sink.iceberg;

import static io.lazaret.sink.iceberg.types.Columns.column;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.sink.apply.Refused;
import io.lazaret.sink.iceberg.table.Identity;
import io.lazaret.sink.iceberg.types.Columns;
import io.lazaret.sink.iceberg.types.RowForm;
import io.lazaret.store.delivery.Holding;
import io.lazaret.store.delivery.KeyIds;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import tools.jackson.databind.json.JsonMapper;

/** A person's question about one table in a lake. */
final class Lookups {
    private final String target;
    private final KeyReader reader;

    Lookups(String target, Site site, TableName table, Duration patience) {
        this.target = target;
        long deadline = System.nanoTime() + patience.toNanos();
        reader = new KeyReader(site, table, () -> {
            if (System.nanoTime() - deadline > 0) {
                throw new LazaretException(
                        LazaretException.Kind.UNAVAILABLE,
                        "TARGET_UNAVAILABLE",
                        "The table is too large to search in %s within %d s. Ask a query engine."
                                .formatted(target, patience.toSeconds()));
            }
        });
    }

    Holding holding(Row key) {
        KeyReader.Known known = reader.of(List.of(key)).get(0);
        boolean held = known.hold() != null;
        if (known.row() != null) {
            return new Holding(target, Holding.State.PRESENT, known.row(), held, null);
        }
        return new Holding(
                target,
                known.deletion() != null ? Holding.State.DELETED : Holding.State.ABSENT,
                known.deletion(),
                held,
                null);
    }

    /** {@code value} has one column. */
    List<Row> keysWhere(Row value, int limit) {
        var keys = new ArrayList<Row>();
        reader.rows()
                .table()
                .ifPresent(table -> spelledAsStored(table, value).ifPresent(wanted -> {
                    String column = value.names().get(0);
                    List<String> key = Notes.names(table.properties().get(Notes.KEY));
                    List<Column> columns = columnsOf(
                            table,
                            Stream.concat(Stream.of(column, Identity.KEY), key.stream())
                                    .toList());
                    reader.rows().rows(columns, row -> {
                        if (keys.size() < limit && wanted.equals(row.value(column))) {
                            (key.isEmpty() ? eventKeyOf(row) : Optional.of(row.select(key))).ifPresent(keys::add);
                        }
                    });
                }));
        return keys;
    }

    /** Empty where the column's type has no such value, or the table has no such column yet. */
    private static Optional<String> spelledAsStored(BaseTable table, Row value) {
        var form = new RowForm(columnsOf(table, value.names()), table.schema());
        try {
            return Optional.ofNullable(
                    form.rowOf(form.cellsOf(value)).value(value.names().get(0)));
        } catch (Refused refused) {
            return Optional.empty();
        }
    }

    private static List<Column> columnsOf(BaseTable table, List<String> names) {
        return Columns.of(table.schema()).stream()
                .filter(column -> names.contains(column.name()))
                .toList();
    }

    /** An id so long that it is known only by its hash cannot be given back. */
    private static Optional<Row> eventKeyOf(Row row) {
        return Optional.ofNullable(row.value(Identity.KEY))
                .filter(id -> id.startsWith("["))
                .map(id -> KeyIds.keyOfEvent(
                        JsonMapper.shared().readTree(id).path(0).asString()));
    }
}
