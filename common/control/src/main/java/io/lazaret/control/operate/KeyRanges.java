package io.lazaret.control.operate;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.KeyRange;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.store.schema.SchemaRegistry;
import io.lazaret.store.source.SourceTable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Checks a requested key range against the table's key. */
@Component
public class KeyRanges {
    private final SchemaRegistry schemas;
    private final JdbcClient jdbc;

    KeyRanges(SchemaRegistry schemas, JdbcClient jdbc) {
        this.schemas = schemas;
        this.jdbc = jdbc;
    }

    /** The ends are rewritten in PostgreSQL's own text, so that a word such as "today" means the same everywhere. */
    public KeyRange of(String source, SourceTable table, String from, String to) {
        TableSchema schema = schemas.get(source, table.name(), table.schemaVersion());
        Column column = schema.column(schema.key().get(0)).orElseThrow();
        if (!KeyRange.suits(column)) {
            throw refusal(
                    "the source and the targets may order %s differently".formatted(column.sourceType()),
                    "Take the whole table.");
        }
        String value = KeyRange.isText(column) ? "?::text collate \"C\"" : "?::" + column.type();
        try {
            jdbc.sql("set local timezone = 'UTC'").update();
            return jdbc.sql("select low::text, high::text from (select %s, %s) range (low, high) where low <= high"
                            .formatted(value, value))
                    .params(from, to)
                    .query((row, number) -> new KeyRange(column.name(), row.getString(1), row.getString(2)))
                    .optional()
                    .orElseThrow(() -> refusal("from is above to", "Swap them."));
        } catch (DataIntegrityViolationException e) {
            throw refusal(
                    "its ends are not values of %s, which is %s".formatted(column.name(), column.type()),
                    "Write them as PostgreSQL does.");
        }
    }

    private static LazaretException refusal(String cause, String remedy) {
        return LazaretException.invalid(
                "BAD_KEY_RANGE",
                "The key range cannot be used, because %s. Nothing was started. %s".formatted(cause, remedy));
    }
}
