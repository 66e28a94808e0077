package io.lazaret.capture.stream;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.lazaret.capture.catalog.CapturedTable;
import io.lazaret.capture.catalog.Catalog;
import io.lazaret.capture.catalog.CatalogTable;
import io.lazaret.capture.context.Capture;
import io.lazaret.capture.read.CopyLine;
import io.lazaret.capture.read.TableReader;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.ShapeDifference;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.platform.pg.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads rows again by key, as the source has them now. */
final class Rereader {
    private static final long MOST_BYTES = 32 << 20;
    private static final int KEYS_PER_INDEXED_QUERY = 200;
    private static final Pattern COMPARABLE =
            Pattern.compile("(smallint|integer|bigint|numeric|text|character|uuid|date|timestamp)[^\\[]*");

    sealed interface Outcome {}

    /** A key without a line has no row. */
    record Found(TableSchema schema, Map<Row, CopyLine> lines) implements Outcome {}

    record TooMuch() implements Outcome {}

    /** The table is gone, refused, or in a shape that needs a decision. It is synced before it flows again. */
    record Unreadable() implements Outcome {}

    private final Capture capture;
    private final TableReader reader;

    Rereader(Capture capture, TableReader reader) {
        this.capture = capture;
        this.reader = reader;
    }

    Outcome read(LoggedTable logged, Set<Row> keys) throws SQLException {
        var catalog = new Catalog(reader.connection());
        for (Optional<CatalogTable> seen = catalog.table(logged.oid());
                seen.isPresent();
                seen = catalog.table(logged.oid())) {
            try {
                if (reader.lock(relation(seen.get()))
                        && catalog.table(logged.oid()).equals(seen)) {
                    return readIfAlike(seen.get(), logged, keys);
                }
            } finally {
                reader.unlock();
            }
        }
        return new Unreadable();
    }

    private Outcome readIfAlike(CatalogTable today, LoggedTable logged, Set<Row> keys) throws SQLException {
        if (capture.chooser().choose(reader.connection(), today) instanceof CapturedTable table) {
            TableSchema schema = schemaOf(table, logged);
            if (!new ShapeDifference(logged.schema(), schema).needsDecision()) {
                return readLocked(table, schema, keys);
            }
        }
        capture.stores().tables().distrustUnlessPublishedAs(capture.source(), logged.oid(), null);
        return new Unreadable();
    }

    /** The table may have gained columns since the change. */
    private TableSchema schemaOf(CapturedTable table, LoggedTable logged) {
        return table.columns().equals(logged.schema().columns())
                ? logged.schema()
                : table.register(
                        capture.stores().schemas(),
                        capture.source(),
                        logged.schema().table());
    }

    private Outcome readLocked(CapturedTable table, TableSchema schema, Set<Row> keys) throws SQLException {
        List<String> columns = schema.columnNames();
        var lines = new HashMap<Row, CopyLine>();
        long left = keys.size() == 1 ? Long.MAX_VALUE : MOST_BYTES;
        for (String condition : conditions(table, schema, List.copyOf(keys))) {
            if (left < 0
                    || !(reader.read(relation(table.catalog()), columns, condition, left)
                            instanceof TableReader.Rows rows)) {
                return new TooMuch();
            }
            left -= rows.bytes();
            // A condition may find more than was asked for, since equal values need not have equal text.
            rows.lines()
                    .forEach(line ->
                            lines.put(line.row(columns, schema.key()::contains).select(schema.key()), line));
        }
        return new Found(schema, lines);
    }

    private List<String> conditions(CapturedTable table, TableSchema schema, List<Row> keys) throws SQLException {
        List<Column> keyColumns = schema.columns().stream()
                .filter(column -> schema.key().contains(column.name()))
                .toList();
        boolean mayBeIndexed = keyColumns.size() < schema.columns().size()
                && keyColumns.stream()
                        .allMatch(column -> COMPARABLE.matcher(column.type()).matches());
        if (!table.keyIsUnique() && !mayBeIndexed) {
            return List.of(byText(schema, keys));
        }
        var operators = new ArrayList<String>();
        for (Column column : keyColumns) {
            operators.add(capture.chooser()
                    .equality(
                            reader.connection(),
                            table.catalog().attribute(column.name()).orElseThrow()));
        }
        return Lists.partition(keys, KEYS_PER_INDEXED_QUERY).stream()
                .map(part -> part.stream()
                        .map(key -> byValue(keyColumns, operators, key))
                        .collect(joining(" or ")))
                .toList();
    }

    private static String byValue(List<Column> columns, List<String> operators, Row key) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> key.value(i) == null
                        ? "num_nulls(%s) = 1".formatted(Sql.name(columns.get(i).name()))
                        : "%s %s %s::%s"
                                .formatted(
                                        Sql.name(columns.get(i).name()),
                                        operators.get(i),
                                        Sql.literal(key.value(i)),
                                        columns.get(i).sourceType()))
                .collect(joining(" and "));
    }

    /** One scan for all keys, which works for types that have no equality too. */
    private static String byText(TableSchema schema, List<Row> keys) {
        return "%s in (%s)"
                .formatted(
                        schema.key().stream()
                                .map(column -> "concat(" + Sql.name(column) + ")")
                                .collect(joining(" || ")),
                        keys.stream()
                                .map(key -> Sql.literal(IntStream.range(0, key.size())
                                        .mapToObj(key::value)
                                        .filter(Objects::nonNull)
                                        .collect(joining())))
                                .collect(joining(", ")));
    }

    private static String relation(CatalogTable table) {
        return (table.isPartitioned() ? "" : "only ") + Sql.name(table.name());
    }
}
