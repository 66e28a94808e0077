package io.lazaret.sink.postgres;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.Mapping;
import io.lazaret.core.schema.Migration;
import io.lazaret.core.schema.TableName;
import io.lazaret.sink.apply.Past;
import io.lazaret.sink.apply.PastRows;
import io.lazaret.sink.apply.Refused;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import org.springframework.dao.DataAccessException;

/** Gives one source's tables their approved migrations, each whole or not at all. */
final class Migrator {
    /** SQLSTATE classes whose messages name objects, and never a value. */
    private static final Set<String> ABOUT_OBJECTS = Set.of("0A", "2B", "42");

    private static final String LOCK_NOT_GRANTED = "55P03";

    private final Session session;
    private final Catalog catalog;
    private final String source;
    private final UnaryOperator<TableName> naming;

    Migrator(Session session, Catalog catalog, String source, UnaryOperator<TableName> naming) {
        this.session = session;
        this.catalog = catalog;
        this.source = source;
        this.naming = naming;
    }

    /** Says whether it was still to do. */
    boolean migrate(Migration migration) throws SQLException {
        try {
            boolean due = session.sql(
                                    "insert into lazaret.migrations values (?, ?, ?) on conflict do nothing",
                                    source,
                                    migration.before().table().id(),
                                    migration.since().toBytes())
                            .update()
                    > 0;
            if (due) {
                catalog.lock(migration.before().table(), true).ifPresent(table -> migrate(table, migration));
            }
            session.commit();
            return due;
        } catch (DataAccessException | LazaretException | Refused e) {
            RuntimeException answer = refusalOf(e);
            if (answer instanceof Refused) {
                session.connection().rollback();
            }
            throw answer;
        }
    }

    private void migrate(Registration table, Migration migration) {
        // The source's other tables wait meanwhile, and so does every new reader of this one.
        session.execute("set local lock_timeout = '1s'");
        boolean exists = catalog.exists(table.name());
        if (migration.keepsName()) {
            if (exists) {
                reshape(table, remap(migration));
            }
        } else if (migration.action() == Migration.Action.MOVE && exists) {
            move(table, migration);
        } else {
            drop(table, migration);
        }
    }

    private void drop(Registration table, Migration migration) {
        new Sweep(session, table, migration.since(), condition -> {}).releaseAll();
        session.execute("drop table if exists " + table.sqlName());
        session.execute("select lazaret.forget(%d)".formatted(table.number()));
        session.sql(
                        "delete from lazaret.mappings where source = ? and table_id = ?",
                        source,
                        migration.before().table().id())
                .update();
    }

    /** Its held records are known by the old name, so no later change could release them. */
    private void move(Registration table, Migration migration) {
        new Sweep(session, table, migration.since(), condition -> {}).releaseAll();
        TableName now = migration.after().table();
        session.sql(
                        "update lazaret.tables set table_id = ?, revision = revision + 1 where split_part(source, ':', 1) = ? and table_id = ?",
                        now.id(),
                        source,
                        migration.before().table().id())
                .update();
        session.sql(
                        "update lazaret.mappings set table_id = ? where source = ? and table_id = ?",
                        now.id(),
                        source,
                        migration.before().table().id())
                .update();
        catalog.establish(now, naming.apply(now), name -> {});
    }

    /** Carries the table's mapping through the migration, and returns that in the target's names. */
    private Migration remap(Migration migration) {
        TableName id = migration.before().table();
        Mapping mapping = catalog.setupOf(id).mapping();
        session.sql(
                        "update lazaret.mappings set mapping = ? where source = ? and table_id = ?",
                        mapping.after(migration).json(),
                        source,
                        id.id())
                .update();
        return mapping.of(migration);
    }

    private void reshape(Registration table, Migration migration) {
        TableName id = migration.before().table();
        var columns = new ColumnMigration(session, catalog, migration);
        new HandAlterations(session).requireNone(table, columns.touched());
        if (migration.action() == Migration.Action.REBUILD) {
            empty(table, migration);
        }
        columns.applyTo(table);
        for (Past kind : Past.values()) {
            catalog.beside(kind.word())
                    .lock(id, true)
                    .filter(side -> catalog.exists(side.name()))
                    .ifPresent(columns::applyToSideTable);
        }
        session.sql("update lazaret.tables set altered = false where number = ?", table.number())
                .update();
        new PostgresTable(session, catalog, migration.after(), table.name()).fit(migration.after(), migration.since());
    }

    private void empty(Registration table, Migration migration) {
        TableName id = migration.before().table();
        Consumer<String> keeping = condition -> {};
        if (catalog.beside(Past.HISTORY.word()).lock(id, true).isPresent()) {
            var history = new PostgresPast(
                    session, catalog, Past.HISTORY, id, table, new KeyIndex(table, catalog.typesOf(table.name())));
            history.keepRemoved(new PastRows.End(Instant.now(), Past.Ending.NEW_KEY));
            keeping = history::removing;
        }
        new Sweep(session, table, migration.since(), keeping).truncate();
        session.execute("""
                alter table %s drop constraint if exists _lz_key_%2$d, drop column if exists _lz_key;
                delete from lazaret.deleted_keys where table_number = %2$d;
                update lazaret.tables set key = '{}', typed_key = false where number = %2$d""".formatted(table.sqlName(), table.number()));
    }

    /** Anything that is not in the way of this one migration stays an outage. */
    private static RuntimeException refusalOf(RuntimeException failure) {
        if (failure instanceof LazaretException known) {
            return new Refused(known.code(), known.getMessage());
        }
        ServerErrorMessage error =
                failure.getCause() instanceof PSQLException cause ? cause.getServerErrorMessage() : null;
        if (error == null) {
            return failure;
        }
        String state = String.valueOf(error.getSQLState());
        String why;
        if (ABOUT_OBJECTS.contains(state.substring(0, 2))) {
            why = error.getMessage() + (error.getDetail() == null ? "" : " (%s)".formatted(error.getDetail()));
        } else if (state.equals(LOCK_NOT_GRANTED)) {
            why = "a query keeps the table locked";
        } else if (Session.isDataError(error)) {
            why = "a constraint or trigger on the table forbids it (SQLSTATE %s)".formatted(state);
        } else {
            return failure;
        }
        return new Refused("TARGET_SHAPE", why + ". Nothing was changed there, and Lazaret keeps trying.");
    }
}
