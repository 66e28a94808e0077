package io.lazaret.sink.postgres;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.platform.pg.Sql;
import io.lazaret.store.delivery.KeyIds;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * How a table's rows are found by key. Keys are the same only if their text is, so the key's own columns are unique
 * only where equal values have equal text. Any other key is indexed by its text, in {@code _lz_key}.
 */
final class KeyIndex {
    static final String COLUMN = "_lz_key";

    private static final Set<String> ONE_TEXT_A_VALUE = Set.of(
            "smallint", "integer", "bigint", "uuid", "date", "timestamp without time zone", "timestamp with time zone");

    /** So few keep a key's text short enough to be its own id. */
    private static final int MOST_TYPED_COLUMNS = 4;

    private final Registration table;
    private final Map<String, String> types;

    KeyIndex(Registration table, Map<String, String> types) {
        this.table = table;
        this.types = types;
    }

    /** Whether the key of this shape may be typed in a table whose columns have these types. */
    static boolean mayBeTyped(TableSchema shape, Map<String, String> types) {
        return shape.key().size() <= MOST_TYPED_COLUMNS
                && shape.key().stream()
                        .map(name -> shape.column(name).orElseThrow())
                        .allMatch(column -> !column.nullable()
                                && ONE_TEXT_A_VALUE.contains(ColumnTypes.covering(
                                        types.getOrDefault(column.name(), column.type()), column.type())));
    }

    /** The columns of the unique index. */
    String columns() {
        return table.typedKey() ? Sql.names(table.key()) : COLUMN;
    }

    String columnsOf(String alias) {
        return (table.typedKey() ? table.key() : List.of(COLUMN))
                .stream().map(name -> alias + "." + Sql.name(name)).collect(joining(", "));
    }

    /** A condition on the table that takes {@link #parameters}. */
    String matches() {
        if (!table.typedKey()) {
            return COLUMN + " = any (?::text[])";
        }
        String arrays =
                table.key().stream().map(name -> "?::" + types.get(name) + "[]").collect(joining(", "));
        if (table.key().size() == 1) {
            // The subquery keeps the planner from weighing every key.
            return "%s = any ((select %s)::%s[])"
                    .formatted(columns(), arrays, types.get(table.key().get(0)));
        }
        String wanted =
                IntStream.range(0, table.key().size()).mapToObj(i -> "_lz_" + i).collect(joining(", "));
        return "ctid = any (array(select (select ctid from %s where (%s) = (%s)) from unnest(%s) _lz_wanted (%3$s)))"
                .formatted(table.sqlName(), columns(), wanted, arrays);
    }

    Object[] parameters(List<Row> keys) {
        return table.typedKey()
                ? table.key().stream()
                        .map(name -> ArrayText.of(keys, key -> key.value(name)))
                        .toArray()
                : new Object[] {ArrayText.of(keys, KeyIds::of)};
    }

    /** The expression that gives a stored row what {@link KeyIds#of} gives its key. */
    String id() {
        return table.typedKey()
                ? "format('[%s]', %s)"
                        .formatted(
                                String.join(",", Collections.nCopies(table.key().size(), "\"%s\"")), columns())
                : COLUMN;
    }
}
