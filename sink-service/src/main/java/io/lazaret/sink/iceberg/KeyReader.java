package io.lazaret.sink.iceberg;

import static io.lazaret.sink.iceberg.types.Columns.column;
import static java.util.stream.Collectors.toSet;

import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.sink.iceberg.KeyLedger.Bound;
import io.lazaret.store.delivery.KeyIds;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Reads what a lake knows of one table's keys. */
final class KeyReader {
    /** The newest version of each kind that a key has. */
    record Known(
            @Nullable Version row,
            @Nullable Version deletion,
            @Nullable Version hold) {}

    private final TableName table;
    private final TableReader rows;
    private final TableReader deletions;
    private final TableReader holds;

    KeyReader(Site site, TableName table, Runnable check) {
        this.table = table;
        rows = new TableReader(site, site.rows(table), check);
        deletions = new TableReader(site, site.deletedKeys(), check);
        holds = new TableReader(site, site.holds(), check);
    }

    TableReader rows() {
        return rows;
    }

    /** Deletions are published before rows and read after them, so a key that is deleted meanwhile is never unknown. */
    List<Known> of(List<Row> keys) {
        List<String> ids = keys.stream().map(KeyIds::of).toList();
        Set<String> inLedger = ids.stream().map(id -> KeyLedger.idOf(table, id)).collect(toSet());
        Map<String, Version> live = rows.versions(Set.copyOf(ids));
        Map<String, Version> deleted = live.size() == inLedger.size() ? Map.of() : deletions.versions(inLedger);
        Map<String, Version> held = holds.versions(inLedger);
        return ids.stream()
                .map(id -> new Known(
                        live.get(id), deleted.get(KeyLedger.idOf(table, id)), held.get(KeyLedger.idOf(table, id))))
                .toList();
    }

    Version floor() {
        return Notes.version(deletions.property(Bound.FLOOR.propertyOf(table)).orElse(null));
    }

    long deletedKeys() {
        var count = new AtomicLong();
        deletions.rows(
                List.of(column(KeyLedger.TABLE, "text")),
                row -> count.addAndGet(table.id().equals(row.value(0)) ? 1 : 0));
        return count.get();
    }
}
