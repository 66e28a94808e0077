package io.lazaret.sink.iceberg;

import io.lazaret.core.event.Row;
import io.lazaret.core.version.Version;
import io.lazaret.sink.reconcile.compare.Buckets;
import io.lazaret.sink.reconcile.compare.Checksums;
import io.lazaret.sink.reconcile.compare.Image;
import io.lazaret.sink.reconcile.compare.Subject;
import io.lazaret.sink.reconcile.compare.TargetSide;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ObjLongConsumer;

/** An Iceberg table, as a reconciliation reads it: from its files, with every value turned back into text. */
record IcebergSide(KeyReader reader, Subject subject) implements TargetSide {

    @Override
    public void sum(Checksums into) {
        String dateColumn = into.within().isAll() ? subject.dateColumn() : null;
        within(into.within(), (row, keyHash) -> {
            long hash = subject.hash().of(row);
            into.add(keyHash, 1, hash);
            String time = dateColumn == null ? null : row.value(dateColumn);
            // Times are printed in UTC, so the day is where their text begins.
            if (time != null && time.length() >= 10 && time.charAt(4) == '-' && !time.endsWith("BC")) {
                into.addDay(LocalDate.parse(time.substring(0, 10)), 1, hash);
            }
        });
    }

    @Override
    public void list(Buckets buckets, ObjLongConsumer<Row> keys) {
        within(buckets, (row, keyHash) -> keys.accept(keyOf(row), subject.hash().of(row)));
    }

    private void within(Buckets buckets, ObjLongConsumer<Row> rows) {
        reader.rows().rows(subject.shape().columns(), row -> {
            long keyHash = subject.hash().of(keyOf(row));
            if (buckets.contains(keyHash)) {
                rows.accept(row, keyHash);
            }
        });
    }

    private Row keyOf(Row row) {
        return row.select(subject.shape().key());
    }

    @Override
    public List<Image> read(List<Row> keys) {
        var found = new ArrayList<Image>();
        Set<Row> wanted = Set.copyOf(keys);
        if (!wanted.isEmpty()) {
            reader.rows().rows(subject.shape().columns(), row -> {
                if (wanted.contains(keyOf(row))) {
                    found.add(new Image(subject.shape(), row));
                }
            });
        }
        return found;
    }

    @Override
    public List<Mark> marks(List<Row> keys) {
        if (keys.isEmpty()) {
            return List.of();
        }
        List<KeyReader.Known> known = reader.of(keys);
        Version floor = reader.floor();
        return known.stream()
                .map(key -> new Mark(
                        key.row() != null
                                ? key.row()
                                : key.deletion() != null && key.deletion().isAfter(floor) ? key.deletion() : floor,
                        key.hold()))
                .toList();
    }

    @Override
    public long deletedKeys() {
        return reader.deletedKeys();
    }
}
