package io.lazaret.capture.catalog;

import io.lazaret.core.schema.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A table as the source's catalog has it now.
 *
 * @param root the table itself
 * @param leaves where its rows are: its partitions, or else the table itself
 * @param typeFacts what decides the text of its user-defined types, such as enum labels
 */
public record CatalogTable(Part root, List<Part> leaves, List<Attribute> attributes, List<String> typeFacts) {

    /**
     * A table or one of its partitions.
     *
     * @param identity {@code pg_class.relreplident}
     * @param key the columns of its identity index, or else of its primary key; empty if that is missing or deferrable
     * @param filledColumns the added columns for which its old rows show a default
     * @param attachedBy differs after it or a partition above it was attached anew; zero for the table itself
     * @param bounds its own, then those of the partitions above it
     */
    public record Part(
            long oid,
            TableName name,
            long fileNode,
            char identity,
            Set<String> key,
            boolean hasDeferrableKey,
            boolean isLogged,
            boolean isReadable,
            boolean hasRowSecurity,
            boolean isOwned,
            List<String> filledColumns,
            long attachedBy,
            List<Bounds> bounds) {

        public boolean hasFullIdentity() {
            return identity == 'f';
        }
    }

    /**
     * A partition's place in its parent.
     *
     * @param column the parent's partition key, or empty unless that is one plain column
     * @param text as in {@code FOR VALUES FROM (1) TO (10)}
     */
    public record Bounds(String column, String text) {}

    /**
     * One column.
     *
     * @param definedBy the transaction that last changed its definition
     */
    public record Attribute(
            String name,
            int number,
            long typeOid,
            int typeModifier,
            boolean isNullable,
            boolean isGenerated,
            long definedBy) {}

    public long oid() {
        return root.oid();
    }

    public TableName name() {
        return root.name();
    }

    public boolean isPartitioned() {
        return !leaves.contains(root);
    }

    public List<Part> parts() {
        return Stream.concat(Stream.of(root), leaves.stream()).distinct().toList();
    }

    public Optional<Attribute> attribute(String name) {
        return attributes.stream()
                .filter(attribute -> attribute.name().equals(name))
                .findFirst();
    }
}
