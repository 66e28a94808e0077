package io.lazaret.capture.catalog;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.store.schema.SchemaRegistry;
import java.util.List;
import java.util.Objects;

/**
 * A table as Lazaret publishes it.
 *
 * @param columns without those that are excluded or generated
 * @param keyIsUnique whether the source enforces the key at every moment
 * @param leftOut the generated columns
 */
public record CapturedTable(
        CatalogTable catalog, List<Column> columns, List<String> key, boolean keyIsUnique, List<String> leftOut)
        implements Choice {

    public TableSchema register(SchemaRegistry schemas, String source, TableName as) {
        return schemas.register(source, as, columns, key);
    }

    /** Differs whenever a row may have moved or changed its text without a word in the log. */
    public String layout() {
        return catalog.leaves().stream()
                        .map(leaf -> leaf.oid() + ":" + leaf.fileNode())
                        .collect(joining(" ", catalog.oid() + " ", " "))
                + Integer.toHexString(Objects.hash(name(), columns, key));
    }
}
