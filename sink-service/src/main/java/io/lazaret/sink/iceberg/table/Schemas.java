package io.lazaret.sink.iceberg.table;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** Finds columns by their whole names, where Iceberg would read a dot as a way into a struct. */
public final class Schemas {
    private Schemas() {}

    /** Minus one for a column that is not there. */
    public static int place(Schema schema, String name) {
        List<NestedField> columns = schema.columns();
        return columns.indexOf(schema.asStruct().field(name));
    }

    /** Those of the named columns that are there, in the order given. */
    public static Schema select(Schema schema, Collection<String> names) {
        return new Schema(names.stream()
                .distinct()
                .map(name -> schema.asStruct().field(name))
                .filter(Objects::nonNull)
                .toList());
    }
}
