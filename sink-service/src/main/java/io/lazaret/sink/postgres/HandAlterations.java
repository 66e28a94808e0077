package io.lazaret.sink.postgres;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.schema.TableName;
import io.lazaret.sink.apply.Refused;
import io.lazaret.store.schema.AlteredTables;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Compares tables with what Lazaret made of them. Columns, indexes and constraints that users add are no difference. */
final class HandAlterations {
    private static final String DIFFERENCES = """
            select t.table_id, d.name, d.what, format('alter table %I.%I %s;', t.schema_name, t.table_name, d.undo)
            from lazaret.tables t
            join pg_namespace n on n.nspname = t.schema_name::name
            join pg_class c on c.relnamespace = n.oid and c.relname = t.table_name::name,
            lateral (
              select made.name,
                     case when found is null then format('Column %s is gone.', made.name)
                          else format('Column %s is %s, and was %s.', made.name, found, made.type) end,
                     format(case when found is null then 'add %I %s' else 'alter %1$I type %2$s using %1$I::%2$s' end, made.name, made.type)
              from (select * from unnest(t.columns, t.types)
                    union all select '_lz_version', 'bytea' where t.key <> '{}'
                    union all select '_lz_key', 'text' where t.key <> '{}' and not t.typed_key) made (name, type),
                   lateral (select (select format_type(atttypid, atttypmod) from pg_attribute where attrelid = c.oid and attname = made.name::name)) a (found)
              where made.name is not null and found is distinct from made.type
              union all
              select '', 'The unique constraint on its key is gone.',
                     format('add constraint _lz_key_%s unique (%s)', t.number,
                            case when t.typed_key then (select string_agg(quote_ident(k), ', ') from unnest(t.key) k) else '_lz_key' end)
              where t.key <> '{}' and not exists (select from pg_constraint where conrelid = c.oid and conname = ('_lz_key_' || t.number)::name)
            ) d (name, what, undo)
            where\s""";

    private record Difference(String table, String column, String what, String undo) {}

    private final Session session;

    HandAlterations(Session session) {
        this.session = session;
    }

    /** Marks the source's tables that differ, with their side tables, and unmarks those that no longer do. */
    Map<TableName, String> mark(String source) {
        var found = new HashMap<TableName, String>();
        differences("split_part(t.source, ':', 1) = ?", source).stream()
                .collect(Collectors.groupingBy(Difference::table))
                .forEach((table, differences) -> found.put(TableName.parse(table), describe(differences)));
        session.sql("""
                update lazaret.tables set altered = not altered, revision = revision + 1
                where replace(source, ':shadow', '') = ? and altered <> (table_id = any (?))""", source, found.keySet().stream().map(TableName::id).toArray(String[]::new))
                .update();
        return found;
    }

    /** Throws {@link Refused} if the table differs in anything but these columns. */
    void requireNone(Registration table, Collection<String> except) {
        List<Difference> differences = differences("t.number = ?", table.number()).stream()
                .filter(difference -> !except.contains(difference.column()))
                .toList();
        if (!differences.isEmpty()) {
            throw new Refused(
                    AlteredTables.CODE,
                    "the target's table %s was altered by hand. %s".formatted(table.name(), describe(differences)));
        }
    }

    private List<Difference> differences(String condition, Object value) {
        return session.sql(DIFFERENCES + condition + " order by t.number, d.name = '', d.name", value)
                .query((row, number) ->
                        new Difference(row.getString(1), row.getString(2), row.getString(3), row.getString(4)))
                .list();
    }

    private static String describe(List<Difference> differences) {
        return "%s To put it back: %s"
                .formatted(
                        differences.stream().map(Difference::what).collect(joining(" ")),
                        differences.stream().map(Difference::undo).collect(joining(" ")));
    }
}
