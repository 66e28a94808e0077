package io.lazaret.sink.iceberg;

import static io.lazaret.sink.iceberg.types.Columns.column;

import io.lazaret.core.event.Hold;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.sink.apply.TableWrite;
import io.lazaret.sink.iceberg.table.Cells;
import io.lazaret.sink.iceberg.table.Entry;
import io.lazaret.sink.iceberg.table.Identity;
import io.lazaret.sink.iceberg.table.KeyedTable;
import io.lazaret.sink.iceberg.table.Stamp;
import io.lazaret.sink.iceberg.types.Columns;
import io.lazaret.sink.iceberg.types.RowForm;
import io.lazaret.store.delivery.KeyIds;
import io.lazaret.store.erasure.ErasureOrder;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.ByteBuffers;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** What a source's tables remember of keys besides their rows, in two Iceberg tables: holds, and deletions. */
final class KeyLedger {
    static final String TABLE = "table_id";
    private static final String DELETED_AT = "deleted_at";
    private static final List<Column> DELETIONS = List.of(
            column(Identity.KEY, "text"),
            column(Identity.VERSION, "bytea"),
            column(TABLE, "text"),
            column(DELETED_AT, Columns.TIME));
    private static final List<Column> HOLDS = List.of(
            column(Identity.KEY, "text"),
            column(Identity.VERSION, "bytea"),
            column(TABLE, "text"),
            column("held_at", Columns.TIME),
            column("key_id", "text"),
            column("key", "text"),
            column("key_hash", "bytea"),
            column("event_id", "text"));

    /** A property of the deletions' table, for each of the source's tables. */
    enum Bound {
        FLOOR,
        HORIZON,
        MIGRATED;

        String propertyOf(TableName table) {
            return "lazaret.%s.%s".formatted(name().toLowerCase(Locale.ROOT), table.id());
        }
    }

    private final KeyedTable deletions;
    private final KeyedTable holds;
    private final long now;

    KeyLedger(Tables tables, Clock clock) {
        deletions = tables.open(tables.site().deletedKeys(), DELETIONS);
        holds = tables.open(tables.site().holds(), HOLDS);
        this.now = RowForm.cellOf(clock.instant());
    }

    /** No key's id begins with another's, so this is no other table's. */
    static String idOf(TableName table, String keyId) {
        return keyId + " " + table.id();
    }

    Version bound(Bound bound, TableName table) {
        return Notes.version(deletions.property(bound.propertyOf(table)));
    }

    void raise(Bound bound, TableName table, Version to) {
        if (to.isAfter(bound(bound, table))) {
            deletions.setProperty(bound.propertyOf(table), Notes.text(to));
        }
    }

    boolean hasDeletions() {
        return !deletions.hasNoFiles();
    }

    boolean hasHolds() {
        return !holds.hasNoFiles();
    }

    List<Entry> deletionOf(TableName table, String keyId) {
        return deletions.find(idOf(table, keyId));
    }

    List<Entry> holdsOf(TableName table, String keyId) {
        return holds.find(idOf(table, keyId));
    }

    /** A key keeps its newest deletion alone. */
    void remember(TableName table, String keyId, Version version) {
        if (deletions.makeWayFor(idOf(table, keyId), version)) {
            deletions.add(cellsOf(deletions, table, keyId, version));
        }
    }

    void hold(TableWrite.NewHold held) {
        Hold hold = held.hold();
        String keyId = KeyIds.of(hold.key());
        Cells cells = cellsOf(holds, hold.table(), keyId, hold.version());
        cells.set(4, keyId);
        cells.set(5, jsonOf(hold.key(), UnaryOperator.identity()));
        cells.set(6, ByteBuffer.wrap(held.keyHash()));
        cells.set(7, hold.eventId());
        holds.add(cells);
    }

    /** Both tables begin with the same four columns. */
    private Cells cellsOf(KeyedTable ledger, TableName table, String keyId, Version version) {
        var cells = new Cells(ledger.schema().columns().size());
        cells.set(0, idOf(table, keyId));
        cells.set(1, Stamp.cellOf(version));
        cells.set(2, table.id());
        cells.set(3, now);
        return cells;
    }

    /** Drops those of a table's holds that are chosen by their key and version, and returns their key hashes. */
    List<byte[]> release(TableName table, BiPredicate<Row, Version> chosen) {
        var released = new ArrayList<byte[]>();
        holds.scan(List.of(TABLE, "key", "key_hash"), Expressions.equal(TABLE, table.id()), (row, entry) -> {
            if (table.id().equals(row.get(0, String.class))
                    && chosen.test(
                            keyIn(row.get(1, String.class)), entry.stamp().version())) {
                released.add(
                        ByteBuffers.toByteArray(row.get(2, ByteBuffer.class)).clone());
                entry.delete();
            }
        });
        return released;
    }

    void renameInHolds(TableName table, UnaryOperator<String> newName) {
        holds.scan(HOLDS.stream().map(Column::name).toList(), Expressions.equal(TABLE, table.id()), (row, entry) -> {
            String key = row.get(5, String.class);
            String renamed = jsonOf(keyIn(key), newName);
            if (table.id().equals(row.get(2, String.class)) && !renamed.equals(key)) {
                Cells cells = Cells.copyOf(row);
                cells.set(5, renamed);
                entry.delete();
                holds.add(cells);
            }
        });
    }

    /** For keys that are themselves erased: those with one of these values in the named columns of theirs. */
    void expungeKeys(TableName table, List<String> key, List<String> names, Set<Row> values) {
        Predicate<StructLike> chosen = row -> {
            String id = row.get(0, String.class);
            if (!table.id().equals(row.get(1, String.class))) {
                return false;
            }
            String keyId = id.substring(0, id.length() - idOf(table, "").length());
            return KeyIds.keyIn(keyId, key)
                    .filter(found -> values.contains(found.select(names)))
                    .isPresent();
        };
        deletions.expunge(List.of(Identity.KEY, TABLE), chosen, (row, entry) -> {});
        holds.expunge(
                List.of(TABLE, "key"),
                row -> {
                    Row held = keyIn(row.get(1, String.class));
                    return table.id().equals(row.get(0, String.class))
                            && held.names().containsAll(names)
                            && values.contains(held.select(names));
                },
                (row, entry) -> {});
    }

    void expungeHolds(List<ErasureOrder.Hold> erased) {
        Map<ByteBuffer, Version> upTo = new HashMap<>();
        erased.forEach(hold -> upTo.merge(
                ByteBuffer.wrap(hold.keyHash().bytes()),
                hold.version(),
                BinaryOperator.maxBy(Comparator.naturalOrder())));
        holds.expunge(
                List.of("key_hash", Identity.VERSION),
                row -> {
                    Version limit = upTo.get(row.get(0, ByteBuffer.class));
                    return limit != null
                            && !Stamp.versionIn(row.get(1, Object.class)).isAfter(limit);
                },
                (row, entry) -> {});
    }

    private static String jsonOf(Row key, UnaryOperator<String> naming) {
        ObjectNode json = JsonMapper.shared().createObjectNode();
        key.names().forEach(name -> json.put(naming.apply(name), key.value(name)));
        return json.toString();
    }

    private static Row keyIn(String json) {
        JsonNode key = JsonMapper.shared().readTree(json);
        return new Row(
                List.copyOf(key.propertyNames()),
                key.valueStream().map(value -> value.stringValue(null)).toArray(String[]::new));
    }

    void forgetDeletions(TableName table) {
        deletions.scan(List.of(TABLE), Expressions.equal(TABLE, table.id()), (row, entry) -> {
            if (table.id().equals(row.get(0, String.class))) {
                entry.delete();
            }
        });
    }

    /** Forgets the deletions from before that time that are older than their table's limit, and raises its horizon. */
    void prune(Instant deletedBefore, Function<TableName, Version> limitOf) {
        long before = RowForm.cellOf(deletedBefore);
        Map<TableName, Version> limits = new HashMap<>();
        Map<TableName, Version> horizons = new HashMap<>();
        deletions.scan(List.of(TABLE, DELETED_AT), Expressions.lessThan(DELETED_AT, before), (row, entry) -> {
            TableName table = TableName.parse(row.get(0, String.class));
            Version version = entry.stamp().version();
            if (row.get(1, Long.class) < before
                    && limits.computeIfAbsent(table, limitOf).isAfter(version)) {
                horizons.merge(table, version, BinaryOperator.maxBy(Comparator.naturalOrder()));
                entry.delete();
            }
        });
        horizons.forEach((table, horizon) -> raise(Bound.HORIZON, table, horizon));
    }
}
