package io.lazaret.store.judge;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Row;
import io.lazaret.core.rules.Violation;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.ColumnReader;
import io.lazaret.core.value.JsonValues;
import io.lazaret.core.value.Pointers;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a source would never have let into a row, and a patch therefore must not. */
final class PatchedRows {
    private PatchedRows() {}

    static List<Violation> faultsOf(JsonNode document, Row row, Change original, TableSchema schema) {
        var faults = new ArrayList<Violation>();
        if (!document.isObject() || !row.names().containsAll(document.propertyNames())) {
            faults.add(new Violation("UNKNOWN_COLUMN", "", "the repaired row is not an object of the table's columns"));
        }
        for (Column column : schema.columns()) {
            String name = column.name();
            String value = row.value(name);
            if (schema.key().contains(name)) {
                if (!Objects.equals(value, original.key().value(name))) {
                    faults.add(fault("KEY_CHANGED", name, "is part of the key, which a repair cannot change"));
                }
            } else if (original.after() == null
                    || !Objects.equals(value, original.after().value(name))) {
                misfit(column, value).ifPresent(complaint -> faults.add(fault("DOES_NOT_FIT_COLUMN", name, complaint)));
            }
        }
        return faults;
    }

    private static Optional<String> misfit(Column column, @Nullable String value) {
        if (value == null) {
            return column.nullable() ? Optional.empty() : Optional.of("cannot be NULL in the source");
        }
        try {
            ColumnReader.of(column.type(), ZoneOffset.UTC).read(JsonValues.storable(value));
            return Optional.empty();
        } catch (BadValue e) {
            return Optional.of(e.why());
        }
    }

    private static Violation fault(String code, String column, String complaint) {
        return new Violation(code, Pointers.child("", column), column + " " + complaint);
    }
}
