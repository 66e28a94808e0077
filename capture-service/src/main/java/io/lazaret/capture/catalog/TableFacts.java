package io.lazaret.capture.catalog;

import com.google.common.collect.Sets;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** What must stay true of a table for its stream alone to keep the targets right. Several changes log no row. */
public final class TableFacts {
    private static final String FILE = "file ";
    private static final String DEFINITIONS = "definitions ";
    private static final String LABEL = "label ";
    private static final String TARGET = "target ";

    private TableFacts() {}

    public static Set<String> of(
            CapturedTable table, long publicationEntry, TableName targetName, Set<String> targets) {
        CatalogTable catalog = table.catalog();
        var facts = new HashSet<>(catalog.typeFacts());
        facts.add("table " + catalog.oid() + " " + targetName);
        facts.add("entry " + publicationEntry);
        facts.add("key " + table.key());
        targets.forEach(target -> facts.add(TARGET + target));
        for (Column column : table.columns()) {
            int number = catalog.attribute(column.name()).orElseThrow().number();
            facts.add("column " + number + " " + column.name() + " " + column.type());
        }
        if (catalog.isPartitioned()) {
            catalog.leaves().forEach(leaf -> facts.add("partition " + leaf.oid() + " " + leaf.fileNode()));
        } else {
            facts.add(FILE + catalog.root().fileNode());
            facts.add(DEFINITIONS
                    + catalog.attributes().stream()
                            .mapToLong(CatalogTable.Attribute::definedBy)
                            .sum());
        }
        return facts;
    }

    /** Why the table must be read again, if it must. */
    public static Optional<String> reasonToSync(Set<String> before, Set<String> now) {
        if (before.isEmpty()) {
            return Optional.of("first load");
        }
        Set<String> lost = Sets.difference(before, now);
        Set<String> gained = Sets.difference(now, before);
        // A new file alone is a VACUUM FULL or a TRUNCATE, and a new definition alone changes no stored value.
        boolean rewritten = has(lost, FILE) && has(lost, DEFINITIONS);
        if (rewritten
                || hasOtherThan(lost, FILE, DEFINITIONS, TARGET)
                || hasOtherThan(gained, FILE, DEFINITIONS, TARGET, LABEL)) {
            return Optional.of("the table has changed");
        }
        return has(gained, TARGET) ? Optional.of("a new target") : Optional.empty();
    }

    private static boolean has(Set<String> facts, String kind) {
        return facts.stream().anyMatch(fact -> fact.startsWith(kind));
    }

    private static boolean hasOtherThan(Set<String> facts, String... kinds) {
        return facts.stream().anyMatch(fact -> Arrays.stream(kinds).noneMatch(fact::startsWith));
    }
}
