package io.lazaret.sink.iceberg;

import static io.lazaret.sink.iceberg.types.Columns.column;

import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.sink.apply.Past;
import io.lazaret.sink.apply.PastRows;
import io.lazaret.sink.iceberg.table.Cells;
import io.lazaret.sink.iceberg.table.Identity;
import io.lazaret.sink.iceberg.table.KeyedTable;
import io.lazaret.sink.iceberg.table.Schemas;
import io.lazaret.sink.iceberg.table.Stamp;
import io.lazaret.sink.iceberg.types.Columns;
import io.lazaret.sink.iceberg.types.RowForm;
import io.lazaret.store.delivery.KeyIds;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** A table's side table, which follows its columns. */
final class IcebergPast implements PastRows {
    /** Takes rows of the table that have these columns, just before they are deleted. */
    record Keeper(List<String> columns, Consumer<StructLike> keep) {}

    private final Past kind;
    private final KeyedTable live;
    private final KeyedTable side;
    private final Columns columns;
    private final Supplier<NavigableMap<Version, Instant>> truncates;
    private List<Column> stored = List.of();
    private List<Ended> added = List.of();
    private @Nullable End removedEnd;

    IcebergPast(
            Tables tables,
            TableName name,
            Past kind,
            KeyedTable live,
            Supplier<NavigableMap<Version, Instant>> truncates) {
        this.kind = kind;
        this.live = live;
        this.truncates = truncates;
        Site.Role role = tables.site().past(name, kind);
        columns = tables.columnsOf(role.name());
        side = tables.open(
                role,
                Stream.concat(
                                Columns.of(live.schema()).stream(),
                                Stream.of(column(kind.endColumn(), Columns.TIME), column(Past.ENDED_BY, "text")))
                        .toList());
    }

    private List<Column> liveColumns() {
        return Columns.of(live.schema()).stream()
                .filter(column ->
                        !column.name().equals(Identity.KEY) && !column.name().equals(Identity.VERSION))
                .toList();
    }

    /** Makes room for whatever the table can hold now, and reads its values as this shape spells them. */
    void follow(TableSchema shape) {
        columns.fit(side, liveColumns());
        stored = liveColumns().stream()
                .map(column -> shape.column(column.name()).orElse(column))
                .toList();
    }

    @Override
    public Map<Row, State> current(List<Row> keys) {
        var byId = new HashMap<String, Row>();
        keys.forEach(key -> byId.put(KeyIds.of(key), key));
        var form = new RowForm(stored, live.schema());
        int keyPlace = form.placeOf(Identity.KEY);
        int versionPlace = form.placeOf(Identity.VERSION);
        var found = new HashMap<Row, State>();
        live.read(
                byId.keySet().stream().flatMap(id -> live.find(id).stream()).toList(),
                row -> found.put(
                        byId.get(row.get(keyPlace, String.class)),
                        new State(form.rowOf(row), Stamp.versionIn(row.get(versionPlace, Object.class)))));
        return found;
    }

    /** They wait for the table's own write, which may yet be refused. */
    @Override
    public void add(List<Ended> rows) {
        added = rows;
    }

    List<Ended> takeAdded() {
        List<Ended> taken = added;
        added = List.of();
        return taken;
    }

    /** Adds all of them, or else refuses before it has added any. */
    void write(List<Ended> rows) {
        var form = new RowForm(stored, side.schema());
        List<String> names = stored.stream().map(Column::name).toList();
        rows.stream()
                .map(ended -> ended(
                        form,
                        ended.state().row().select(names),
                        KeyIds.of(ended.key()),
                        ended.state().version(),
                        ended.end()))
                .toList()
                .forEach(side::add);
    }

    private Cells ended(RowForm form, Row row, @Nullable String keyId, Version version, End end) {
        Cells cells = form.cellsOf(row);
        cells.set(form.placeOf(Identity.KEY), keyId);
        cells.set(form.placeOf(Identity.VERSION), Stamp.cellOf(version));
        cells.set(form.placeOf(kind.endColumn()), RowForm.cellOf(end.at()));
        cells.set(form.placeOf(Past.ENDED_BY), end.by().name());
        return cells;
    }

    @Override
    public void keepRemoved(@Nullable End end) {
        removedEnd = end;
    }

    /** For rows that begin with these columns. There is none where removed rows are to be forgotten. */
    @Nullable
    Keeper keeperOfRemoved(List<String> first) {
        End end = removedEnd;
        if (end == null) {
            return null;
        }
        List<Column> all = liveColumns();
        columns.fit(side, all);
        List<String> names = Stream.concat(
                        first.stream(), Columns.of(live.schema()).stream().map(Column::name))
                .toList();
        var from = new RowForm(all, Schemas.select(live.schema(), names));
        var to = new RowForm(all, side.schema());
        return new Keeper(
                names,
                row -> side.add(ended(
                        to,
                        from.rowOf(row),
                        row.get(from.placeOf(Identity.KEY), String.class),
                        Stamp.versionIn(row.get(from.placeOf(Identity.VERSION), Object.class)),
                        end)));
    }

    @Override
    public NavigableMap<Version, Instant> pendingTruncates() {
        return truncates.get();
    }
}
