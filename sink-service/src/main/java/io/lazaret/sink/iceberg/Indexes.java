package io.lazaret.sink.iceberg;

import io.lazaret.sink.iceberg.storage.Lake;
import io.lazaret.sink.iceberg.table.KeyedTable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.BaseTable;

/** One reader's indexed tables. They outlast its failures, since building an index reads every key of the table. */
public final class Indexes implements AutoCloseable {
    private final Path folder;
    private final Map<String, KeyedTable> byRole = new HashMap<>();

    public Indexes(Path folder) {
        this.folder = folder;
    }

    KeyedTable of(String role, Lake lake, BaseTable table) {
        return byRole.computeIfAbsent(role, unused -> new KeyedTable(lake, table, folder));
    }

    void forget(String role) {
        KeyedTable table = byRole.remove(role);
        if (table != null) {
            table.close();
        }
    }

    @Override
    public void close() {
        byRole.values().forEach(KeyedTable::close);
        byRole.clear();
    }
}
