package io.lazaret.sink.iceberg.table;

import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Where a schema has the columns that the index is made of. */
public record Identity(int key, int version, int contentHash) {
    public static final String KEY = "_lz_key";
    public static final String VERSION = "_lz_version";

    /** Only a table of events has it. */
    public static final String CONTENT_HASH = "_lz_content_hash";

    static final List<String> COLUMNS = List.of(KEY, VERSION, CONTENT_HASH);

    static Identity in(Schema schema) {
        return new Identity(
                Schemas.place(schema, KEY), Schemas.place(schema, VERSION), Schemas.place(schema, CONTENT_HASH));
    }

    /** Absent from a row that somebody added by hand. */
    @Nullable
    String keyOf(StructLike row) {
        return row.get(key, String.class);
    }

    Stamp stampOf(StructLike row) {
        Object cell = row.get(version, Object.class);
        return cell instanceof Long number
                ? Stamp.ofEvent(number, row.get(contentHash, String.class))
                : Stamp.of(Stamp.versionIn(cell));
    }
}
