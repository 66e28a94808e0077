package io.lazaret.sink.iceberg;

import io.lazaret.core.erasure.Erasable;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.sink.apply.Past;
import io.lazaret.sink.apply.Refused;
import io.lazaret.sink.iceberg.Site.Role;
import io.lazaret.sink.iceberg.table.Entry;
import io.lazaret.sink.iceberg.table.Identity;
import io.lazaret.sink.iceberg.table.KeyedTable;
import io.lazaret.sink.iceberg.table.Schemas;
import io.lazaret.sink.iceberg.types.Columns;
import io.lazaret.sink.iceberg.types.RowForm;
import io.lazaret.store.erasure.ErasureOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expressions;

/**
 * Finds erased rows in one source's tables, and drafts their files anew without them. A row that an update or a delete
 * has only marked as gone is still in its file, so it is looked for too.
 */
final class IcebergErasure {
    /** The rows of one table that have one of these values in these columns. */
    private record Selection(TableName source, KeyedTable table, List<String> names, Set<Row> values) {
        List<String> columns() {
            return Stream.concat(Stream.of(Identity.KEY), names.stream()).toList();
        }

        Predicate<StructLike> chosen() {
            List<Column> compared = Columns.of(Schemas.select(table.schema(), names));
            var form = new RowForm(compared, Schemas.select(table.schema(), columns()));
            return row -> values.contains(form.rowOf(row));
        }
    }

    private final Turn turn;
    private final Tables tables;

    IcebergErasure(Turn turn) {
        this.turn = turn;
        tables = turn.tables();
    }

    long count(List<Erasable> rows) {
        var count = new AtomicLong();
        for (Selection selection : selections(rows)) {
            Predicate<StructLike> chosen = selection.chosen();
            selection.table().scan(selection.columns(), Expressions.alwaysTrue(), (row, entry) -> {
                if (chosen.test(row)) {
                    count.incrementAndGet();
                }
            });
        }
        return count.get();
    }

    /** Says how many live rows go. Every table that it opens still has them in its older snapshots. */
    long erase(ErasureOrder order) {
        List<Selection> selections = selections(order.rows());
        KeyLedger ledger = turn.ledger();
        tables.opened().forEach(IcebergErasure::requireUnpinned);
        var count = new AtomicLong();
        for (Selection selection : selections) {
            BiConsumer<StructLike, Entry> remember = rememberer(selection, ledger);
            selection
                    .table()
                    .expunge(
                            selection.columns(),
                            selection.chosen(),
                            remember.andThen((row, entry) -> count.incrementAndGet()));
            List<String> key = keyOf(selection);
            if (key.containsAll(selection.names())) {
                ledger.expungeKeys(selection.source(), key, selection.names(), selection.values());
            }
        }
        ledger.expungeHolds(order.holds());
        return count.get();
    }

    /** The row may have had another subject once, and a replay must not bring that older state back. */
    private static BiConsumer<StructLike, Entry> rememberer(Selection selection, KeyLedger ledger) {
        List<String> key = keyOf(selection);
        boolean keyStays = !key.isEmpty() && !key.containsAll(selection.names());
        return (row, entry) -> {
            String keyId = row.get(0, String.class);
            if (keyStays && keyId != null) {
                ledger.remember(selection.source(), keyId, entry.stamp().version());
            }
        };
    }

    /** Only the live rows of a source's table have one. */
    private static List<String> keyOf(Selection selection) {
        return Notes.names(selection.table().property(Notes.KEY));
    }

    private static void requireUnpinned(Role role, KeyedTable table) {
        var names = new HashSet<>(table.table().refs().keySet());
        names.remove(SnapshotRef.MAIN_BRANCH);
        if (!names.isEmpty()) {
            throw new Refused(
                    "SNAPSHOT_PINNED",
                    "the tag or branch %s keeps old rows of %s; remove it"
                            .formatted(Collections.min(names), role.name()));
        }
    }

    /** Values for the same columns share one reading of each table. */
    private List<Selection> selections(List<Erasable> rows) {
        var selections = new ArrayList<Selection>();
        rows.stream()
                .collect(Collectors.groupingBy(
                        erasable ->
                                Map.entry(erasable.table(), erasable.values().names()),
                        Collectors.mapping(Erasable::values, Collectors.toSet())))
                .forEach((where, values) -> rolesOf(where.getKey())
                        .forEach(role -> tables.existing(role)
                                .filter(table -> where.getValue().stream()
                                        .allMatch(name -> Schemas.place(table.schema(), name) >= 0))
                                .ifPresent(table -> selections.add(
                                        new Selection(where.getKey(), table, where.getValue(), values)))));
        return selections;
    }

    private List<Role> rolesOf(TableName table) {
        Site site = tables.site();
        return table.equals(TableName.ofStream(site.source()))
                ? List.of(site.rows(table), site.eventVersions())
                : List.of(site.rows(table), site.past(table, Past.DELETED), site.past(table, Past.HISTORY));
    }
}
