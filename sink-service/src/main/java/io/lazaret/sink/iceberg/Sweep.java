package io.lazaret.sink.iceberg;

import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.sink.iceberg.KeyLedger.Bound;
import io.lazaret.sink.iceberg.table.Identity;
import io.lazaret.sink.iceberg.table.KeyedTable;
import io.lazaret.sink.iceberg.table.Schemas;
import io.lazaret.sink.iceberg.table.Stamp;
import io.lazaret.sink.iceberg.types.RowForm;
import io.lazaret.store.delivery.KeyIds;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Removes what a TRUNCATE, a finished sync or a change of key has left behind in one table. */
record Sweep(
        Turn turn,
        KeyLedger ledger,
        TableName name,
        KeyedTable table,
        @Nullable IcebergPast past,
        Version floor) {
    /** Leaves no row, hold or deletion, whatever its version. */
    void everything() {
        delete(List.of(), Expressions.alwaysTrue(), (row, version) -> true);
        release((key, version) -> true);
        ledger.forgetDeletions(name);
    }

    void truncate() {
        deleteOld(List.of(), row -> true);
        release((key, version) -> floor.isAfter(version));
        ledger.raise(Bound.FLOOR, name, floor);
    }

    void whole() {
        deleteOld(List.of(), row -> isUnspared(row.get(0, String.class)));
        release((key, version) -> floor.isAfter(version) && isUnspared(KeyIds.of(key)));
        ledger.raise(Bound.FLOOR, name, floor);
    }

    /** The table's floor cannot speak for a part of it, so each swept key is remembered as deleted. */
    void range(Column leading, Predicate<Row> within) {
        var form = new RowForm(List.of(leading), Schemas.select(table.schema(), List.of(Identity.KEY, leading.name())));
        deleteOld(List.of(leading.name()), row -> within.test(form.rowOf(row)) && forgets(row.get(0, String.class)));
        release((key, version) -> floor.isAfter(version) && within.test(key) && forgets(KeyIds.of(key)));
    }

    private boolean forgets(@Nullable String keyId) {
        boolean unspared = isUnspared(keyId);
        if (unspared && keyId != null) {
            ledger.remember(name, keyId, floor);
        }
        return unspared;
    }

    /** A row that somebody added by hand has no key id. */
    private boolean isUnspared(@Nullable String keyId) {
        return keyId == null
                || ledger.holdsOf(name, keyId).stream()
                        .allMatch(hold -> floor.isAfter(hold.stamp().version()));
    }

    /** A file's bounds are cut to 16 bytes, so the last part of a version is left to the test of each row. */
    private void deleteOld(List<String> columns, Predicate<StructLike> chosen) {
        delete(
                columns,
                Expressions.or(
                        Expressions.lessThan(Identity.VERSION, Stamp.cellOf(floor)),
                        Expressions.isNull(Identity.VERSION)),
                (row, version) -> floor.isAfter(version) && chosen.test(row));
    }

    /** A row has its key's id first, and then these columns. */
    private void delete(List<String> columns, Expression files, BiPredicate<StructLike, Version> chosen) {
        var names = new ArrayList<>(List.of(Identity.KEY));
        names.addAll(columns);
        IcebergPast.Keeper keeper = past == null ? null : past.keeperOfRemoved(names);
        table.scan(keeper == null ? names : keeper.columns(), files, (row, entry) -> {
            if (chosen.test(row, entry.stamp().version())) {
                if (keeper != null) {
                    keeper.keep().accept(row);
                }
                entry.delete();
            }
        });
    }

    private void release(BiPredicate<Row, Version> chosen) {
        turn.receiptDeletions(name, ledger.release(name, chosen), floor);
    }
}
