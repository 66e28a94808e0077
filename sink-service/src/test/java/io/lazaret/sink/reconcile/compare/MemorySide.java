package io.lazaret.sink.reconcile.compare;

import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;

/** A table in memory, as an end without SQL would offer it. */
final class MemorySide implements TargetSide {
    static final TableSchema SHAPE = new TableSchema(
            new TableName("public", "orders"),
            1,
            List.of(new Column("id", "bigint", "bigint", false), new Column("note", "text", "text", true)),
            List.of("id"));

    private static final RowHash HASH = new RowHash(7);

    private final Map<Row, Row> rows = new HashMap<>();
    private final Map<Row, Version> versions = new HashMap<>();
    int scans;
    int mostListed;

    static Row key(long id) {
        return new Row(SHAPE.key(), new String[] {Long.toString(id)});
    }

    static MemorySide of(int size) {
        var side = new MemorySide();
        List<String> columns = SHAPE.columnNames();
        for (int id = 0; id < size; id++) {
            side.rows.put(key(id), new Row(columns, new String[] {Integer.toString(id), "as it was"}));
        }
        return side;
    }

    /** Behind Lazaret's back, so the key's version stays. */
    void put(long id, String note) {
        rows.put(key(id), new Row(SHAPE.columnNames(), new String[] {Long.toString(id), note}));
    }

    void remove(long id) {
        rows.remove(key(id));
    }

    void apply(long id, String note, long position) {
        put(id, note);
        versions.put(key(id), new Version(1, position, 1, 0));
    }

    @Override
    public void sum(Checksums into) {
        scans++;
        rows.forEach((key, row) -> {
            if (into.within().contains(HASH.of(key))) {
                into.add(HASH.of(key), 1, HASH.of(row));
            }
        });
    }

    @Override
    public void list(Buckets buckets, ObjLongConsumer<Row> keys) {
        scans++;
        List<Row> listed = rows.keySet().stream()
                .filter(key -> buckets.contains(HASH.of(key)))
                .toList();
        mostListed = Math.max(mostListed, listed.size());
        listed.forEach(key -> keys.accept(key, HASH.of(rows.get(key))));
    }

    @Override
    public List<Image> read(List<Row> keys) {
        return keys.stream()
                .filter(rows::containsKey)
                .map(key -> new Image(SHAPE, rows.get(key)))
                .toList();
    }

    @Override
    public List<Mark> marks(List<Row> keys) {
        return keys.stream()
                .map(key -> new Mark(versions.getOrDefault(key, Version.ORIGIN), null))
                .toList();
    }

    @Override
    public long deletedKeys() {
        return 0;
    }
}
