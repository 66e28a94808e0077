package io.lazaret.sink.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.apply.Past;
import io.lazaret.sink.apply.PastRows;
import io.lazaret.store.delivery.KeyIds;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A table's side table. It follows the table's name and columns, and is altered only under the table's own lock. */
final class PostgresPast implements PastRows {
    private final Session session;
    private final Catalog catalog;
    private final Past kind;
    private final TableName sourceName;
    private final String name;
    private Registration live;
    private KeyIndex index;
    private @Nullable End removedEnd;

    PostgresPast(
            Session session, Catalog liveCatalog, Past kind, TableName sourceName, Registration live, KeyIndex index) {
        this.session = session;
        this.catalog = liveCatalog.beside(kind.word());
        this.kind = kind;
        this.sourceName = sourceName;
        this.live = live;
        this.index = index;
        this.name = catalog.establish(sourceName, kind.beside(live.name()), this::create)
                .sqlName();
    }

    private void create(TableName claimed) {
        session.execute("""
                create table %1$s (%2$s timestamptz not null, %3$s text not null, _lz_version bytea, %4$s text collate "C");
                create index on %1$s (%4$s)""".formatted(Sql.name(claimed), kind.endColumn(), Past.ENDED_BY, KeyIndex.COLUMN));
    }

    /** Makes room for whatever the table can hold now. */
    void follow(Registration table, KeyIndex tableIndex) {
        live = table;
        index = tableIndex;
        Map<String, String> types = catalog.typesOf(live.name());
        List<Column> columns = types.entrySet().stream()
                .filter(column -> live.columns().contains(column.getKey()))
                .map(column -> new Column(column.getKey(), column.getValue(), column.getValue(), true))
                .toList();
        Registration own = catalog.lock(sourceName, true).orElseThrow();
        Catalog.Alterations alterations =
                catalog.alterationsFor(own, new TableSchema(sourceName, 0, columns, List.of()));
        if (alterations.areNeededBy(own)) {
            catalog.attempt(own, () -> catalog.alter(own, alterations));
        }
    }

    @Override
    public Map<Row, State> current(List<Row> keys) {
        var found = new HashMap<Row, State>();
        if (keys.isEmpty()) {
            return found;
        }
        var byId = new HashMap<String, Row>();
        keys.forEach(key -> byId.put(KeyIds.of(key), key));
        List<String> columns = live.columns();
        session.sql(
                        "select %s, _lz_version, %s from %s where %s"
                                .formatted(index.id(), Sql.names(columns), live.sqlName(), index.matches()),
                        index.parameters(keys))
                .query(row -> {
                    var values = new String[columns.size()];
                    for (int i = 0; i < values.length; i++) {
                        values[i] = row.getString(i + 3);
                    }
                    byte[] version = row.getBytes(2);
                    found.put(
                            byId.get(row.getString(1)),
                            new State(
                                    new Row(columns, values),
                                    version == null ? Version.ORIGIN : Version.fromBytes(version)));
                });
        return found;
    }

    @Override
    public void add(List<Ended> rows) {
        if (rows.isEmpty()) {
            return;
        }
        session.copy(name, columns(), out -> {
            for (Ended ended : rows) {
                out.values(ended.state().row().select(live.columns()))
                        .bytes(ended.state().version().toBytes())
                        .text(KeyIds.of(ended.key()))
                        .text(ended.end().at().toString())
                        .text(ended.end().by().name())
                        .endRow();
            }
        });
    }

    private List<String> columns() {
        var columns = new ArrayList<>(live.columns());
        columns.addAll(List.of("_lz_version", KeyIndex.COLUMN, kind.endColumn(), Past.ENDED_BY));
        return columns;
    }

    @Override
    public void keepRemoved(@Nullable End end) {
        removedEnd = end;
    }

    /** Takes the table's rows that meet a condition on {@code _lz_row}, just before they are deleted. */
    void removing(String condition) {
        End end = removedEnd;
        if (end == null) {
            return;
        }
        Map<String, String> from = catalog.typesOf(live.name());
        Map<String, String> to = catalog.typesOf(kind.beside(live.name()));
        // A column that the side table could not be given has had only NULLs, since its rows were refused.
        List<String> shared = live.columns().stream()
                .filter(column -> from.containsKey(column) && to.containsKey(column))
                .toList();
        var columns = new ArrayList<>(columns());
        columns.removeIf(column -> live.columns().contains(column) && !shared.contains(column));
        String values = shared.stream()
                .map(column -> ColumnTypes.conversion(
                                Sql.name(column), requireNonNull(from.get(column)), requireNonNull(to.get(column)))
                        + ", ")
                .collect(joining());
        session.execute("insert into %s (%s) select %s_lz_version, %s, '%s', '%s' from %s _lz_row where %s"
                .formatted(
                        name, Sql.names(columns), values, index.id(), end.at(), end.by(), live.sqlName(), condition));
    }

    @Override
    public NavigableMap<Version, Instant> pendingTruncates() {
        var pending = new TreeMap<Version, Instant>();
        session.sql(
                        "select floor, floor_at from lazaret.syncs where table_number = ? and sync_id = 0 and not swept and floor > ?",
                        live.number(),
                        live.floor().toBytes())
                .query(row -> {
                    pending.put(
                            Version.fromBytes(row.getBytes(1)),
                            row.getObject(2, OffsetDateTime.class).toInstant());
                });
        return pending;
    }
}
