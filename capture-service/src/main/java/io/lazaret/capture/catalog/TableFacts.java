package io.lazaret.capture.catalog;

import com.google.common.collect.Sets;
import io.lazaret.core.event.KeyRange;
import io.lazaret.core.schema.TableName;
import io.lazaret.store.sync.SyncScope;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * What must stay true of a table for its stream alone to keep the targets right. Several changes log no row.
 *
 * @param identity its OID, publication entry, key and name in the targets
 * @param lastColumn the highest column number, counting excluded ones
 * @param definitions differs after any change to a column's definition
 */
public record TableFacts(
        int format,
        String identity,
        List<ColumnFact> columns,
        int lastColumn,
        long definitions,
        List<String> types,
        List<Leaf> leaves,
        List<String> targets) {
    private static final int FORMAT = 1;
    private static final int MOST_RANGES = 50;
    private static final String CHANGED = "the table has changed";

    /** A column, and whether old rows show a default in it. */
    public record ColumnFact(int number, String name, String type, boolean filled) {}

    /**
     * A file of rows.
     *
     * @param attachedBy zero for a table that has no partitions
     * @param ranges hold all of a partition's rows, unless there are none
     */
    public record Leaf(long oid, long file, long attachedBy, List<KeyRange> ranges) {}

    /** The syncs that a change calls for, in order. */
    public record Need(String reason, List<SyncScope> scopes) {
        static Need whole(String reason) {
            return new Need(reason, List.of(new SyncScope.Whole()));
        }
    }

    public static TableFacts of(CapturedTable table, long publicationEntry, TableName targetName, Set<String> targets) {
        CatalogTable catalog = table.catalog();
        List<ColumnFact> columns = table.columns().stream()
                .map(column -> new ColumnFact(
                        catalog.attribute(column.name()).orElseThrow().number(),
                        column.name(),
                        column.type(),
                        catalog.leaves().stream()
                                .anyMatch(leaf -> leaf.filledColumns().contains(column.name()))))
                .toList();
        return new TableFacts(
                FORMAT,
                "%d %d %s %s"
                        .formatted(
                                catalog.oid(),
                                publicationEntry,
                                columns.stream()
                                        .filter(column -> table.key().contains(column.name()))
                                        .map(ColumnFact::number)
                                        .toList(),
                                targetName),
                columns,
                catalog.attributes().stream()
                        .mapToInt(CatalogTable.Attribute::number)
                        .max()
                        .orElse(0),
                catalog.attributes().stream()
                        .mapToLong(CatalogTable.Attribute::definedBy)
                        .sum(),
                catalog.typeFacts(),
                catalog.leaves().stream().map(part -> leaf(table, part)).toList(),
                List.copyOf(targets));
    }

    private static Leaf leaf(CapturedTable table, CatalogTable.Part part) {
        List<KeyRange> ranges = part.bounds().stream()
                .flatMap(bounds -> table.columns().stream()
                        .filter(column -> column.name().equals(bounds.column())
                                && table.key().contains(column.name()))
                        .map(column -> PartitionBounds.ranges(bounds.text(), column)))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
        return new Leaf(part.oid(), part.fileNode(), part.attachedBy(), ranges);
    }

    public static TableFacts parse(String json) {
        return JsonMapper.shared().readValue(json, TableFacts.class);
    }

    public String json() {
        return JsonMapper.shared().writeValueAsString(this);
    }

    /**
     * Empty where the stream has carried everything since the facts that {@link #json} gave.
     *
     * @param untold the targets may never hear of those facts' columns, since the sync that tells them has not begun
     */
    public Optional<Need> needSince(@Nullable String json, boolean untold) {
        if (json == null) {
            return Optional.of(Need.whole("first load"));
        }
        TableFacts before = parse(json);
        if (!before.targets.containsAll(targets)) {
            return Optional.of(Need.whole("a new target"));
        }
        if (!identity.equals(before.identity)
                || !types.containsAll(before.types)
                || !keepsValuesOf(before)
                || (untold && !shape().equals(before.shape()))) {
            return Optional.of(Need.whole(CHANGED));
        }
        return partitionUpkeepSince(before)
                .or(() -> shape().equals(before.shape())
                        ? Optional.empty()
                        : Optional.of(new Need(CHANGED, List.of(new SyncScope.Shape()))));
    }

    private List<String> shape() {
        return columns.stream()
                .map(column -> column.name() + " " + column.type())
                .toList();
    }

    /** True where columns were only widened in place, dropped, given an unused name, or added with NULL in every old row. */
    private boolean keepsValuesOf(TableFacts before) {
        // A new file alone is a VACUUM FULL or a TRUNCATE, and a new definition alone changes no stored value.
        boolean rewritten = definitions != before.definitions
                && leaves.stream()
                        .anyMatch(leaf -> before.leaves.stream()
                                .anyMatch(old -> old.oid() == leaf.oid() && old.file() != leaf.file()));
        return !rewritten && columns.stream().allMatch(before::foretells);
    }

    /** Whether the targets have what the old rows show in this later column. */
    private boolean foretells(ColumnFact later) {
        if (columns.stream()
                .anyMatch(column -> column.name().equals(later.name()) && column.number() != later.number())) {
            return false;
        }
        return columns.stream()
                .filter(column -> column.number() == later.number())
                .findFirst()
                .map(column -> keepsText(column, later))
                .orElse(later.number() > lastColumn && !later.filled());
    }

    private static boolean keepsText(ColumnFact before, ColumnFact now) {
        UnaryOperator<String> family = type -> type.replaceFirst("\\(.*\\)", "").replace("character varying", "text");
        return family.apply(before.type()).equals(family.apply(now.type()));
    }

    /** The bounds of each partition that has come, gone or changed its file are read and swept. */
    private Optional<Need> partitionUpkeepSince(TableFacts before) {
        List<Leaf> changed =
                Sets.symmetricDifference(new LinkedHashSet<>(before.leaves), new LinkedHashSet<>(leaves)).stream()
                        .filter(leaf -> leaf.attachedBy() != 0)
                        .toList();
        List<SyncScope> scopes = changed.stream()
                .flatMap(leaf -> leaf.ranges().stream())
                .distinct()
                .map(SyncScope::of)
                .toList();
        if (scopes.size() > MOST_RANGES
                || changed.stream().anyMatch(leaf -> leaf.ranges().isEmpty())) {
            return Optional.of(Need.whole(CHANGED));
        }
        return scopes.isEmpty() ? Optional.empty() : Optional.of(new Need("partitions have changed", scopes));
    }
}
