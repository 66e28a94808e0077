package io.lazaret.sink.reconcile.compare;

import io.lazaret.core.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/**
 * What both ends must agree on to compare one table.
 *
 * @param dateColumn the column by whose days, in UTC, rows are also summed
 */
public record Subject(TableSchema shape, @Nullable String dateColumn, RowHash hash) {
    public static boolean isDate(String type) {
        return type.matches("(date|timestamp)[^\\[]*");
    }
}
