package io.lazaret.platform.config;

import io.lazaret.core.schema.TableName;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Choices for the tables that a glob matches.
 *
 * @param key a business key, or {@code *} for all columns; the table needs full replica identity
 * @param excludeColumns columns that never leave the source's connection
 * @param targetName {@code schema.table} in the targets
 * @param targets the targets that receive the table; all of them if none is named
 * @param deletes hard, unless an entry says otherwise
 */
public record TableOptions(
        String table,
        @DefaultValue List<String> key,
        @DefaultValue List<String> excludeColumns,
        @Nullable String targetName,
        @DefaultValue List<String> targets,
        @Nullable DeleteMode deletes) {

    public TableOptions {
        if (table == null) {
            throw new IllegalArgumentException(
                    "Each entry under options needs a table: such as public.orders or public.*.");
        }
        if (targetName != null) {
            TableName.parse(targetName);
        }
    }

    static TableOptions none(TableName table) {
        return new TableOptions(table.id(), List.of(), List.of(), null, List.of(), DeleteMode.HARD);
    }

    /** Exclusions add up, so that a later entry cannot let a column out again. For the rest, the later entry wins. */
    TableOptions and(TableOptions later) {
        return new TableOptions(
                table,
                later.key.isEmpty() ? key : later.key,
                Stream.concat(excludeColumns.stream(), later.excludeColumns.stream())
                        .distinct()
                        .toList(),
                later.targetName == null ? targetName : later.targetName,
                later.targets.isEmpty() ? targets : later.targets,
                later.deletes == null ? deletes : later.deletes);
    }
}
