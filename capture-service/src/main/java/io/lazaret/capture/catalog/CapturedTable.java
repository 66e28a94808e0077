package io.lazaret.capture.catalog;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.store.schema.SchemaRegistry;
import java.util.List;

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

    /** The table's OID, then each of its files, as {@code oid:file}. */
    public String layout() {
        return catalog.oid()
                + catalog.leaves().stream()
                        .map(leaf -> " " + leaf.oid() + ":" + leaf.fileNode())
                        .collect(joining());
    }

    /** Whether rows are still where they were under an earlier {@link #layout}. Partitions may have come and gone. */
    public boolean isStillAt(String layout) {
        String files = layout + " ";
        return files.startsWith(catalog.oid() + " ")
                && catalog.leaves().stream()
                        .allMatch(leaf -> !files.contains(" " + leaf.oid() + ":")
                                || files.contains(" " + leaf.oid() + ":" + leaf.fileNode() + " "));
    }
}
