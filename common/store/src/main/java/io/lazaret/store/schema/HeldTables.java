package io.lazaret.store.schema;

import io.lazaret.core.schema.ShapeChange;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A source's schema changes that the targets have yet to take, as they stood at one moment. */
public record HeldTables(List<SchemaChange> changes) {

    /** The change for which this version of a row must wait. */
    public Optional<SchemaChange> of(TableName table, Version version) {
        if (changes.isEmpty()) {
            return Optional.empty();
        }
        return changes.stream()
                .filter(held -> held.change().kind() == ShapeChange.Kind.SHAPE
                        && held.table().equals(table)
                        && !held.change().since().isAfter(version))
                .max(Comparator.comparing(held -> held.change().since()))
                .or(() -> renameTo(table));
    }

    /** The targets must hear nothing of a table's new name, not even a hold, before they have dealt with the old one. */
    public boolean hides(TableName table) {
        return renameTo(table).isPresent();
    }

    private Optional<SchemaChange> renameTo(TableName table) {
        return changes.stream()
                .filter(held -> held.change().kind() == ShapeChange.Kind.TABLE_RENAMED
                        && held.change().after().table().equals(table))
                .findFirst();
    }

    /** The first change that keeps the table from flowing, and its syncs from starting. */
    public Optional<SchemaChange> about(TableName table) {
        return changes.stream().filter(held -> held.change().concerns(table)).findFirst();
    }
}
