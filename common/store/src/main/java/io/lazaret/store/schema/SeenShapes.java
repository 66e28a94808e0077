package io.lazaret.store.schema;

import io.lazaret.core.schema.Decision;
import io.lazaret.core.schema.ShapeChange;
import io.lazaret.core.schema.ShapeDifference;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.contract.Contracts;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/**
 * Follows each table's shape in the order of the source's log, which today's catalog may be far ahead of, and opens a
 * schema change where a step needs a decision.
 */
@Repository
@Transactional
public class SeenShapes {
    private record Seen(int schemaVersion, Version at) {}

    private final JdbcClient jdbc;
    private final SchemaRegistry schemas;
    private final SchemaChanges changes;
    private final Contracts contracts;

    SeenShapes(JdbcClient jdbc, SchemaRegistry schemas, SchemaChanges changes, Contracts contracts) {
        this.jdbc = jdbc;
        this.schemas = schemas;
        this.changes = changes;
        this.contracts = contracts;
    }

    /** Call it before publishing anything in this shape. A redelivered version changes nothing. */
    public void see(String source, TableSchema shape, Version at) {
        remember(source, shape, at);
        Seen last = lock(source, shape.table()).orElseThrow();
        if (!at.isAfter(last.at())) {
            return;
        }
        jdbc.sql("update shape_seen set schema_version = ?, version = ? where source = ? and table_id = ?")
                .params(shape.version(), at.toBytes(), source, shape.table().id())
                .update();
        TableSchema before = schemas.get(source, shape.table(), last.schemaVersion());
        if (new ShapeDifference(before, shape).needsDecision()) {
            changes.alertOf(open(source, new ShapeChange(ShapeChange.Kind.SHAPE, at, before, shape)));
        }
    }

    /**
     * A table is no longer there under its name.
     *
     * @param successor the same table under another captured name
     * @param at after the last of its changes
     */
    public void gone(String source, TableName table, @Nullable TableSchema successor, Version at) {
        TableSchema before = last(source, table).orElse(null);
        if (before == null) {
            return;
        }
        if (successor == null) {
            changes.alertOf(open(source, new ShapeChange(ShapeChange.Kind.TABLE_DROPPED, at, before, before)));
            return;
        }
        SchemaChange opened = open(source, new ShapeChange(ShapeChange.Kind.TABLE_RENAMED, at, before, successor));
        if (remember(source, successor, Version.ORIGIN)) {
            changes.alertOf(opened);
        } else {
            keep(opened, "It was swapped in for %s, which is loaded again.".formatted(successor.table()));
        }
    }

    /** A table has a name that was gone, as at the end of a swap. Unless the targets have begun, they now need not. */
    public void back(String source, TableName table) {
        for (SchemaChange open : changes.holding(source).changes()) {
            if (open.change().kind() != ShapeChange.Kind.SHAPE && open.table().equals(table)) {
                SchemaChange locked = changes.lock(open.id());
                if (locked.status().compareTo(SchemaChange.Status.MIGRATING) < 0) {
                    keep(locked, "The source has a table of this name again.");
                }
            }
        }
    }

    public Optional<TableSchema> last(String source, TableName table) {
        return lock(source, table).map(seen -> schemas.get(source, table, seen.schemaVersion()));
    }

    private void keep(SchemaChange change, String reason) {
        changes.approve(change, Decision.of(Decision.Choice.KEEP), reason, Audit.SYSTEM);
        changes.release(change);
    }

    private SchemaChange open(String source, ShapeChange change) {
        return changes.open(
                source,
                change,
                contracts.current().forTable(source, change.before().table()).owner(source));
    }

    /** Says whether the name is new. */
    private boolean remember(String source, TableSchema shape, Version at) {
        return jdbc.sql("insert into shape_seen values (?, ?, ?, ?) on conflict do nothing")
                        .params(source, shape.table().id(), shape.version(), at.toBytes())
                        .update()
                > 0;
    }

    private Optional<Seen> lock(String source, TableName table) {
        return jdbc.sql("select schema_version, version from shape_seen where source = ? and table_id = ? for update")
                .params(source, table.id())
                .query((row, number) -> new Seen(row.getInt(1), Version.fromBytes(row.getBytes(2))))
                .optional();
    }
}
