package io.lazaret.core.schema;

import java.util.List;
import java.util.Optional;

/**
 * One registered shape of a table. Events name it by its version and carry exactly its columns, in its order.
 *
 * @param key the names of the columns that identify a row, in the order of the table's columns
 */
public record TableSchema(TableName table, int version, List<Column> columns, List<String> key) {
    public TableSchema {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
    }

    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    public Optional<Column> column(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }
}
