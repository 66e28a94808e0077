package io.lazaret.sink.iceberg;

import static io.lazaret.sink.iceberg.types.Columns.column;

import io.lazaret.core.event.Event;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.sink.apply.FactTable;
import io.lazaret.sink.iceberg.table.Cells;
import io.lazaret.sink.iceberg.table.Entry;
import io.lazaret.sink.iceberg.table.Identity;
import io.lazaret.sink.iceberg.table.KeyedTable;
import io.lazaret.sink.iceberg.types.Columns;
import io.lazaret.sink.iceberg.types.RowForm;
import io.lazaret.store.delivery.KeyIds;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A stream's events: every version in {@code events_history.<stream>}, and the highest in {@code events.<stream>}. */
final class IcebergFacts implements FactTable {
    private static final List<Column> OWN = List.of(
            column(Identity.KEY, "text"),
            column(Identity.VERSION, "bigint"),
            column(Identity.CONTENT_HASH, "text"),
            column("_lz_effective_from", Columns.TIME),
            column("_lz_received_at", Columns.TIME),
            column("_lz_batch", "text"),
            column("_lz_line", "bigint"),
            column("_lz_revision", "integer"));

    private final CommitLog log;
    private final Columns columns;
    private final KeyedTable current;
    private final KeyedTable history;

    IcebergFacts(Tables tables, CommitLog log, TableSchema shape) {
        this.log = log;
        List<Column> all = Stream.concat(shape.columns().stream(), OWN.stream()).toList();
        columns = tables.columnsOf(shape.table());
        current = tables.open(tables.site().rows(shape.table()), all);
        history = tables.open(tables.site().eventVersions(), all);
    }

    static String keyOf(String eventId) {
        return KeyIds.of(KeyIds.keyOfEvent(eventId));
    }

    @Override
    public void fit(TableSchema shape) {
        columns.fit(current, shape.columns());
        columns.fit(history, shape.columns());
    }

    @Override
    public Map<String, List<Stored>> versions(Collection<String> eventIds) {
        var found = new HashMap<String, List<Stored>>();
        for (String id : Set.copyOf(eventIds)) {
            for (Entry entry : history.find(keyOf(id))) {
                found.computeIfAbsent(id, unused -> new ArrayList<>())
                        .add(new Stored(
                                entry.stamp().eventVersion(), entry.stamp().contentHash()));
            }
        }
        return found;
    }

    /** Every value is converted before anything is changed, so a refusal leaves nothing to undo. */
    @Override
    public void append(TableSchema shape, List<Event> events, Set<String> corrected) {
        List<Cells> versions = cellsOf(shape, history, events);
        List<Cells> candidates =
                current.schema().sameSchema(history.schema()) ? versions : cellsOf(shape, current, events);
        versions.forEach(history::add);
        for (int i = 0; i < events.size(); i++) {
            Event event = events.get(i);
            List<Entry> older = current.find(keyOf(event.eventId()));
            if (older.stream().allMatch(entry -> entry.stamp().eventVersion() <= event.eventVersion())) {
                older.forEach(Entry::delete);
                current.add(candidates.get(i));
            }
        }
    }

    private static List<Cells> cellsOf(TableSchema shape, KeyedTable table, List<Event> events) {
        var form = new RowForm(shape.columns(), table.schema());
        int[] places =
                OWN.stream().mapToInt(column -> form.placeOf(column.name())).toArray();
        return events.stream()
                .map(event -> {
                    Cells cells = form.cellsOf(event.row());
                    List<Object> own = List.of(
                            keyOf(event.eventId()),
                            event.eventVersion(),
                            event.contentHash(),
                            RowForm.cellOf(event.effectiveAt()),
                            RowForm.cellOf(event.provenance().receivedAt()),
                            event.provenance().batch(),
                            event.provenance().line(),
                            event.revision());
                    for (int i = 0; i < places.length; i++) {
                        cells.set(places[i], own.get(i));
                    }
                    return cells;
                })
                .toList();
    }

    @Override
    public long highestLine(Lane lane) {
        return log.highestLine(lane);
    }

    @Override
    public void noteHighestLine(Lane lane, long line) {
        log.noteHighestLine(lane, line);
    }
}
