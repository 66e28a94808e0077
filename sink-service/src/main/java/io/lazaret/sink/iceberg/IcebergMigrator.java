package io.lazaret.sink.iceberg;

import io.lazaret.core.schema.Migration;
import io.lazaret.core.schema.TableName;
import io.lazaret.sink.apply.Past;
import io.lazaret.sink.apply.PastRows;
import io.lazaret.sink.iceberg.KeyLedger.Bound;
import io.lazaret.sink.iceberg.table.KeyedTable;
import java.util.List;
import java.util.TreeMap;

/** Drafts an approved migration, in a turn that has written nothing else. After a crash it is safe to repeat. */
final class IcebergMigrator {
    private final Turn turn;
    private final Tables tables;
    private final KeyLedger ledger;
    private final Migration migration;
    private final TableName name;

    IcebergMigrator(Turn turn, Migration migration) {
        this.turn = turn;
        this.migration = migration;
        tables = turn.tables();
        ledger = turn.ledger();
        name = migration.before().table();
    }

    void migrate() {
        if (!migration.since().isAfter(ledger.bound(Bound.MIGRATED, name))) {
            return;
        }
        if (migration.keepsName()) {
            tables.existing(tables.site().rows(name)).ifPresent(this::reshape);
        } else {
            leaveName();
        }
        ledger.raise(Bound.MIGRATED, name, migration.since());
    }

    private void reshape(KeyedTable table) {
        List<String> key = Notes.names(table.property(Notes.KEY));
        if (migration.action() == Migration.Action.REBUILD) {
            empty(table);
            key = List.of();
        }
        tables.columnsOf(tables.site().rows(name).name()).migrate(table, migration);
        for (Past kind : Past.values()) {
            Site.Role side = tables.site().past(name, kind);
            tables.existing(side)
                    .ifPresent(past -> tables.columnsOf(side.name()).migratePast(past, migration));
        }
        table.setProperty(
                Notes.KEY, Notes.text(key.stream().map(migration::newNameOf).toList()));
        ledger.renameInHolds(name, migration::newNameOf);
        new IcebergTable(turn, migration.after()).fit(migration.after(), migration.since());
    }

    private void empty(KeyedTable table) {
        IcebergPast history = null;
        if (tables.has(tables.site().past(name, Past.HISTORY))) {
            history = new IcebergPast(tables, name, Past.HISTORY, table, TreeMap::new);
            history.keepRemoved(new PastRows.End(turn.clock().instant(), Past.Ending.NEW_KEY));
        }
        new Sweep(turn, ledger, name, table, history, migration.since()).truncate();
        ledger.forgetDeletions(name);
    }

    /** Its held records are known by the old name, so no later change could release them. */
    private void leaveName() {
        turn.receiptDeletions(name, ledger.release(name, (key, version) -> true), migration.since());
        ledger.forgetDeletions(name);
        Site site = tables.site();
        if (migration.action() == Migration.Action.DROP) {
            tables.drop(site.rows(name));
            return;
        }
        TableName now = migration.after().table();
        tables.move(site.rows(name), site.rows(now));
        for (Past kind : Past.values()) {
            tables.move(site.past(name, kind), site.past(now, kind));
        }
    }
}
