package io.lazaret.sink.iceberg;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.TableName;
import io.lazaret.sink.apply.Past;
import io.lazaret.sink.iceberg.storage.Lake;
import io.lazaret.store.delivery.FactNames;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;

/**
 * One source's tables in one lake: what they are called, and how they are told from everybody else's.
 *
 * @param installation {@code lazaret.name}
 * @param naming what each of the source's tables is called in targets
 */
public record Site(Lake lake, String installation, String source, UnaryOperator<TableName> naming) {
    private static final String OWNER = "lazaret.owner";
    private static final String FORMAT = "lazaret.format";
    private static final String CURRENT_FORMAT = "1";

    /** What an Iceberg table is for, which never changes, and the name that it should have. */
    record Role(String id, TableName name) {}

    Role rows(TableName table) {
        return new Role("rows " + table.id(), naming.apply(table));
    }

    Role past(TableName table, Past kind) {
        return new Role(kind.word() + " " + table.id(), kind.beside(naming.apply(table)));
    }

    Role eventVersions() {
        return new Role("versions", FactNames.history(source));
    }

    Role holds() {
        return new Role("holds", new TableName("lazaret", "holds_" + source));
    }

    Role deletedKeys() {
        return new Role("deletions", new TableName("lazaret", "deleted_keys_" + source));
    }

    /** Fails for a table of this name that is not the role's. */
    Optional<BaseTable> find(Role role) {
        Optional<BaseTable> found = lake.find(role.name());
        found.ifPresent(table -> requireOwn(role, table.properties()));
        return found;
    }

    private void requireOwn(Role role, Map<String, String> properties) {
        if (!ownerOf(role).equals(properties.get(OWNER))) {
            throw LazaretException.conflict(
                    "TABLE_NAME_TAKEN",
                    ("The catalog already has a %s that Lazaret did not create for this table. It is untouched, and the records wait in Kafka."
                                    + " Rename it, or give the table another target-name.")
                            .formatted(role.name()));
        }
        if (!CURRENT_FORMAT.equals(properties.get(FORMAT))) {
            throw LazaretException.conflict(
                    "TARGET_FORMAT",
                    "The table %s has format %s, and this release writes format %s. Nothing was written. Run the release that made it."
                            .formatted(role.name(), properties.get(FORMAT), CURRENT_FORMAT));
        }
    }

    void handOver(BaseTable table, Role role) {
        lake.run(() -> table.updateProperties().set(OWNER, ownerOf(role)).commit());
    }

    private String ownerOf(Role role) {
        return String.join(" ", installation, source, role.id());
    }

    /** Row groups and pages are small because each table that is being written keeps one of each in memory. */
    BaseTable create(Role role, Schema schema) {
        return lake.create(
                role.name(),
                schema,
                Map.of(
                        OWNER,
                        ownerOf(role),
                        FORMAT,
                        CURRENT_FORMAT,
                        TableProperties.FORMAT_VERSION,
                        "2",
                        TableProperties.PARQUET_COMPRESSION,
                        "zstd",
                        TableProperties.PARQUET_COMPRESSION_LEVEL,
                        "1",
                        TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                        Integer.toString(32 << 20),
                        TableProperties.PARQUET_PAGE_SIZE_BYTES,
                        Integer.toString(256 << 10),
                        TableProperties.MANIFEST_MIN_MERGE_COUNT,
                        "16",
                        TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
                        "true",
                        TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
                        "20"));
    }
}
