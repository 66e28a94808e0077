package io.lazaret.sink.postgres;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.schema.Migration;
import io.lazaret.platform.pg.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The column by column part of a migration. It passes over a column that the table never got. */
record ColumnMigration(Session session, Catalog catalog, Migration migration) {

    /** Somebody may have made these changes by hand already. */
    List<String> touched() {
        return Stream.of(migration.renamed().keySet(), migration.nulled(), migration.dropped(), migration.retyped())
                .flatMap(Collection::stream)
                .toList();
    }

    void applyTo(Registration table) {
        var columns = new ArrayList<>(table.columns());
        migration.dropped().forEach(column -> drop(table, column, columns));
        migration.renamed().forEach((old, now) -> {
            // What an earlier change kept as NULL gives way.
            if (columns.contains(old) && columns.contains(now)) {
                drop(table, now, columns);
            }
            rename(table, old, now, columns);
        });
        Map<String, String> types = catalog.typesOf(table.name());
        migration.retyped().stream()
                .filter(types::containsKey)
                .forEach(column -> retype(
                        table,
                        column,
                        requireNonNull(types.get(column)),
                        migration.after().column(column).orElseThrow().type()));
        migration.nulled().stream()
                .filter(types::containsKey)
                .map(Sql::name)
                .forEach(column -> session.execute(
                        "update %s set %2$s = null where num_nonnulls(%2$s) = 1".formatted(table.sqlName(), column)));
        session.sql(
                        "update lazaret.tables set key = array(select coalesce((?::text[])[array_position(?::text[], k)], k) from unnest(key) k) where number = ?",
                        migration.renamed().values().toArray(String[]::new),
                        migration.renamed().keySet().toArray(String[]::new),
                        table.number())
                .update();
        migration
                .renamed()
                .forEach((old, now) -> session.sql(
                                "update lazaret.held_keys set key = key - ?::text || jsonb_build_object(?::text, key -> ?::text) where table_number = ? and jsonb_exists(key, ?)",
                                old,
                                now,
                                old,
                                table.number(),
                                old)
                        .update());
        record(table, columns);
    }

    /** Past rows keep their values, in whatever type holds them, unless their column is dropped. */
    void applyToSideTable(Registration side) {
        var columns = new ArrayList<>(side.columns());
        migration.dropped().stream()
                .filter(column -> migration.action() == Migration.Action.ALTER)
                .forEach(column -> drop(side, column, columns));
        migration.renamed().forEach((old, now) -> {
            if (!columns.contains(now)) {
                rename(side, old, now, columns);
            }
        });
        record(side, columns);
    }

    private void drop(Registration table, String column, List<String> columns) {
        if (columns.remove(column)) {
            session.execute("alter table %s drop column if exists %s".formatted(table.sqlName(), Sql.name(column)));
        }
    }

    private void rename(Registration table, String old, String now, List<String> columns) {
        if (columns.contains(old) && catalog.typesOf(table.name()).containsKey(old)) {
            session.execute("alter table %s rename %s to %s".formatted(table.sqlName(), Sql.name(old), Sql.name(now)));
        }
        columns.replaceAll(column -> column.equals(old) ? now : column);
    }

    /** An assignment, unlike a cast, never cuts a text short. */
    private void retype(Registration table, String column, String from, String to) {
        session.execute("""
                create function pg_temp.converted(value %3$s) returns %4$s language plpgsql as $$
                declare result %4$s;
                begin result := value; return result; exception when data_exception then return null; end $$;
                alter table %1$s alter %2$s type %4$s using pg_temp.converted(%2$s);
                drop function pg_temp.converted(%3$s)""".formatted(table.sqlName(), Sql.name(column), from, to));
    }

    private void record(Registration table, List<String> columns) {
        columns.retainAll(catalog.typesOf(table.name()).keySet());
        catalog.alter(table, new Catalog.Alterations(List.of(), List.of(), columns));
    }
}
