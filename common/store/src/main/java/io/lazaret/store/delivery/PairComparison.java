package io.lazaret.store.delivery;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.schema.Mapping;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.platform.pg.Sql;
import io.lazaret.store.shadow.ShadowDifference;
import io.lazaret.store.shadow.ShadowDifference.ColumnPair;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Compares a live table with its shadow, key by key and by the text of each value. */
record PairComparison(JdbcClient jdbc, TableSchema shape, Side live, Side shadow) {
    private static final int TOTALS = 5;

    /** One of the two tables, with the types of its columns and what users have added to it. */
    record Side(TableName name, Mapping mapping, Map<String, String> types, List<String> additions) {

        static Side of(JdbcClient jdbc, TableName name, Mapping mapping) {
            var types = new LinkedHashMap<String, String>();
            jdbc.sql("""
                    select attname, format_type(atttypid, atttypmod) from pg_attribute
                    where attrelid = ?::regclass and attnum > 0 and not attisdropped and attname !~ '^_lz_' order by attnum""").param(Sql.name(name)).query(row -> {
                types.put(row.getString(1), row.getString(2));
            });
            List<String> additions = jdbc.sql("""
                    select 'index ' || relname from pg_index join pg_class c on c.oid = indexrelid where indrelid = :table::regclass and relname !~ '^_lz_'
                    union all select 'constraint ' || conname from pg_constraint where conrelid = :table::regclass and contype in ('c', 'f')
                    union all select 'trigger ' || tgname from pg_trigger where tgrelid = :table::regclass and not tgisinternal order by 1""")
                    .param("table", Sql.name(name))
                    .query((row, number) -> row.getString(1))
                    .list();
            return new Side(name, mapping, types, additions);
        }

        Optional<String> stored(String column) {
            return Optional.of(mapping.nameOf(column))
                    .filter(stored -> !mapping.omit().contains(column) && types.containsKey(stored));
        }

        @Nullable
        String describe(@Nullable String stored) {
            return types.containsKey(stored) ? stored + " " + types.get(stored) : null;
        }

        String rows(TableSchema shape, List<String> columns) {
            return "(select row(%s)::text as key%s from %s)"
                    .formatted(
                            Sql.names(shape.key()),
                            IntStream.range(0, columns.size())
                                    .mapToObj(i -> ", row(%s)::text as c%d"
                                            .formatted(
                                                    Sql.name(stored(columns.get(i))
                                                            .orElseThrow()),
                                                    i))
                                    .collect(joining()),
                            Sql.name(name));
        }
    }

    ShadowDifference run(Instant now) {
        List<String> shared = shape.columnNames().stream()
                .filter(column -> !shape.key().contains(column)
                        && live.stored(column).isPresent()
                        && shadow.stored(column).isPresent())
                .toList();
        List<String> differs = IntStream.range(0, shared.size())
                .mapToObj("l.c%1$d <> s.c%1$d"::formatted)
                .toList();
        String query = """
                select count(l.key), count(s.key), count(*) filter (where s.key is null), count(*) filter (where l.key is null),
                       count(*) filter (where false%s)%s
                from %s l full join %s s on l.key = s.key""".formatted(
                differs.stream().map(" or "::concat).collect(joining()),
                differs.stream().map(", count(*) filter (where %s)"::formatted).collect(joining()),
                live.rows(shape, shared),
                shadow.rows(shape, shared));
        return jdbc.sql(query)
                .query((row, number) -> {
                    var changed = new HashMap<String, Long>();
                    for (int i = 0; i < shared.size(); i++) {
                        changed.put(shared.get(i), row.getLong(TOTALS + 1 + i));
                    }
                    return new ShadowDifference(
                            now,
                            row.getLong(1),
                            row.getLong(2),
                            row.getLong(3),
                            row.getLong(4),
                            row.getLong(TOTALS),
                            pairs(changed),
                            live.additions().size() > shadow.additions().size() ? live.additions() : List.of());
                })
                .single();
    }

    /** The source's columns, and then those that users have added or a schema change has left. */
    private List<ColumnPair> pairs(Map<String, Long> changed) {
        var pairs = new ArrayList<ColumnPair>();
        var others = new LinkedHashSet<String>();
        for (Side side : List.of(live, shadow)) {
            List<String> stored = side.mapping().of(shape).columnNames();
            side.types().keySet().stream()
                    .filter(name -> !stored.contains(name))
                    .forEach(others::add);
        }
        for (String column : shape.columnNames()) {
            pairs.add(new ColumnPair(
                    column,
                    live.describe(live.stored(column).orElse(null)),
                    shadow.describe(shadow.stored(column).orElse(null)),
                    changed.getOrDefault(column, 0L)));
        }
        others.forEach(name -> pairs.add(new ColumnPair(name, live.describe(name), shadow.describe(name), 0)));
        return pairs;
    }
}
