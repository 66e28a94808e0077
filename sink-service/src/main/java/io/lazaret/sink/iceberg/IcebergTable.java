package io.lazaret.sink.iceberg;

import static io.lazaret.sink.iceberg.types.Columns.column;
import static java.util.Objects.requireNonNull;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.KeyBounds;
import io.lazaret.core.event.KeyRange;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.sink.apply.Past;
import io.lazaret.sink.apply.PastRows;
import io.lazaret.sink.apply.TableWrite;
import io.lazaret.sink.apply.TargetTable;
import io.lazaret.sink.iceberg.KeyLedger.Bound;
import io.lazaret.sink.iceberg.table.Cells;
import io.lazaret.sink.iceberg.table.Entry;
import io.lazaret.sink.iceberg.table.Identity;
import io.lazaret.sink.iceberg.table.KeyedTable;
import io.lazaret.sink.iceberg.table.Stamp;
import io.lazaret.sink.iceberg.types.Columns;
import io.lazaret.sink.iceberg.types.RowForm;
import io.lazaret.store.delivery.KeyIds;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** A source table's live rows, during one batch. */
final class IcebergTable implements TargetTable {
    private final Turn turn;
    private final TableName name;
    private final KeyedTable table;
    private final Columns columns;
    private final KeyLedger ledger;
    private final SyncBook syncs;
    private @Nullable IcebergPast past;

    IcebergTable(Turn turn, TableSchema shape) {
        this.turn = turn;
        name = shape.table();
        Site.Role role = turn.tables().site().rows(name);
        table = turn.tables().open(role, withIdentity(shape.columns()));
        columns = turn.tables().columnsOf(role.name());
        ledger = turn.ledger();
        syncs = new SyncBook(turn.log(), name);
    }

    private static List<Column> withIdentity(List<Column> columns) {
        return Stream.concat(
                        columns.stream(), Stream.of(column(Identity.KEY, "text"), column(Identity.VERSION, "bytea")))
                .toList();
    }

    @Override
    public boolean fit(TableSchema shape, Version at) {
        List<String> key = Notes.names(table.property(Notes.KEY));
        if (!key.equals(shape.key())) {
            if (!key.isEmpty()) {
                if (!isNewest(at)) {
                    return false;
                }
                sweepAt(at).everything();
            }
            table.setProperty(Notes.KEY, Notes.text(shape.key()));
            table.setProperty(Notes.KEYED_SINCE, Notes.text(at));
        }
        columns.fit(table, shape.columns());
        if (past != null) {
            past.follow(shape);
        }
        return true;
    }

    /** Shapes are numbered by what they are and not by when, so only versions tell which key came last. */
    private boolean isNewest(Version at) {
        var newest = new AtomicBoolean(at.isAfter(Notes.version(table.property(Notes.KEYED_SINCE))));
        if (newest.get()) {
            table.scan(List.of(), Expressions.greaterThan(Identity.VERSION, Stamp.cellOf(at)), (row, entry) -> {
                if (entry.stamp().version().isAfter(at)) {
                    newest.set(false);
                }
            });
        }
        return newest.get();
    }

    @Override
    public Version migrated() {
        return ledger.bound(Bound.MIGRATED, name);
    }

    @Override
    public Version floor() {
        return ledger.bound(Bound.FLOOR, name);
    }

    @Override
    public Version horizon() {
        return ledger.bound(Bound.HORIZON, name);
    }

    @Override
    public boolean takesNewRowsOnTrust() {
        return true;
    }

    @Override
    public Map<Row, Version> rows(List<Row> keys) {
        return table.hasNoFiles() ? Map.of() : lookUp(keys, table::find, IcebergTable::newestOf);
    }

    @Override
    public Map<Row, Version> deletions(List<Row> keys) {
        return ledger.hasDeletions()
                ? lookUp(keys, id -> ledger.deletionOf(name, id), IcebergTable::newestOf)
                : Map.of();
    }

    @Override
    public Map<Row, List<Version>> holds(List<Row> keys) {
        return ledger.hasHolds() ? lookUp(keys, id -> ledger.holdsOf(name, id), IcebergTable::versionsOf) : Map.of();
    }

    private static <T> Map<Row, T> lookUp(
            List<Row> keys, Function<String, List<Entry>> find, Function<List<Entry>, T> answer) {
        var found = new HashMap<Row, T>();
        for (Row key : keys) {
            List<Entry> entries = find.apply(KeyIds.of(key));
            if (!entries.isEmpty()) {
                found.put(key, answer.apply(entries));
            }
        }
        return found;
    }

    private static List<Version> versionsOf(List<Entry> entries) {
        return entries.stream().map(entry -> entry.stamp().version()).toList();
    }

    /** A key has several rows only where somebody has copied one by hand. */
    private static Version newestOf(List<Entry> entries) {
        return Collections.max(versionsOf(entries));
    }

    /** Every value is converted before anything is changed, so a refusal leaves nothing to undo. */
    @Override
    public void write(TableSchema shape, TableWrite write) {
        List<PastRows.Ended> ended = past == null ? List.of() : past.takeAdded();
        var form = new RowForm(shape.columns(), table.schema());
        var changes = new ArrayList<>(write.upserts());
        changes.addAll(write.inserts());
        List<Cells> rows = changes.stream()
                .map(change -> form.cellsOf(requireNonNull(change.after())))
                .toList();
        if (past != null) {
            past.write(ended);
        }

        int keyPlace = form.placeOf(Identity.KEY);
        int versionPlace = form.placeOf(Identity.VERSION);
        for (int i = 0; i < rows.size(); i++) {
            Change change = changes.get(i);
            String keyId = KeyIds.of(change.key());
            if (table.makeWayFor(keyId, change.version())) {
                rows.get(i).set(keyPlace, keyId);
                rows.get(i).set(versionPlace, Stamp.cellOf(change.version()));
                table.add(rows.get(i));
            }
        }
        for (Change change : write.deletes()) {
            String keyId = KeyIds.of(change.key());
            if (table.makeWayFor(keyId, change.version())) {
                ledger.remember(name, keyId, change.version());
            }
        }
        for (TableWrite.Released released : write.released()) {
            ledger.holdsOf(name, KeyIds.of(released.key())).stream()
                    .filter(hold -> hold.stamp().version().equals(released.version()))
                    .forEach(Entry::delete);
        }
        write.holds().forEach(ledger::hold);
    }

    @Override
    public PastRows past(Past kind) {
        past = new IcebergPast(turn.tables(), name, kind, table, () -> syncs.pendingTruncates(floor()));
        return past;
    }

    @Override
    public void syncStarted(Marker marker) {
        syncs.started(marker);
    }

    @Override
    public int syncEnded(Marker marker, int partition) {
        return syncs.ended(marker, partition);
    }

    @Override
    public void sweep(TableSchema shape, Marker marker) {
        Sweep sweep = sweepAt(marker.floor());
        KeyRange range = marker.range();
        if (marker.kind() == Marker.Kind.TRUNCATED) {
            sweep.truncate();
        } else if (marker.kind() == Marker.Kind.SYNC_ENDED && range == null) {
            sweep.whole();
            columns.restore(table, shape.columns());
        } else if (range != null && Notes.names(table.property(Notes.KEY)).equals(shape.key())) {
            Column leading = shape.column(range.column()).orElseThrow();
            sweep.range(leading, new KeyBounds(range, leading.type()).matcher());
        }
        syncs.swept(marker);
    }

    private Sweep sweepAt(Version floor) {
        return new Sweep(turn, ledger, name, table, past, floor);
    }
}
