package io.lazaret.sink.reconcile.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Mapping;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.reconcile.compare.Buckets;
import io.lazaret.sink.reconcile.compare.Checksums;
import io.lazaret.sink.reconcile.compare.Image;
import io.lazaret.sink.reconcile.compare.Side;
import io.lazaret.sink.reconcile.compare.Subject;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL table as a side, whether a source's or a target's. */
final class TableQueries implements Side {
    private static final int KEYS_IN_A_QUERY = 1000;
    private static final int ROWS_IN_A_FETCH = 50;

    /** How some keys are found by an index. */
    interface Index {
        /** Empty where these keys must be looked for in the whole table. */
        Optional<Condition> matching(List<Row> keys);
    }

    record Condition(String sql, List<Object> parameters) {
        /** For types whose equal text is an equal value. It may find more, as {@code 1.0} for {@code 1.00}. */
        static Optional<Condition> onColumns(List<String> names, Function<String, String> typeOf, List<Row> keys) {
            if (keys.stream().anyMatch(key -> names.stream().anyMatch(name -> key.value(name) == null))) {
                return Optional.empty();
            }
            String arrays = names.stream()
                    .map(name -> "?::text[]::%s[]".formatted(typeOf.apply(name).replaceFirst("\\(.*\\)", "")))
                    .collect(joining(", "));
            String sql = names.size() == 1 ? "%s = any (%s)" : "(%s) in (select * from unnest(%s))";
            return Optional.of(new Condition(
                    sql.formatted(Sql.names(names), arrays),
                    names.stream()
                            .<Object>map(name ->
                                    keys.stream().map(key -> key.value(name)).toArray(String[]::new))
                            .toList()));
        }
    }

    /**
     * Where a table is and what it has.
     *
     * @param isPartitioned so that its children are part of it, as those of a plain table are not
     * @param types by column; one that is not there reads as NULL
     */
    record Layout(TableName name, boolean isPartitioned, Map<String, String> types, Mapping mapping) {
        static Optional<Layout> of(GentleSession session, TableName name) {
            record Attribute(boolean isPartitioned, String name, String type) {}
            List<Attribute> attributes = session.query(
                    """
                    select relkind = 'p', attname, format_type(atttypid, atttypmod)
                    from pg_class c join pg_attribute on attrelid = c.oid
                    where c.oid = to_regclass(?) and attnum > 0 and not attisdropped""", row -> new Attribute(row.getBoolean(1), row.getString(2), row.getString(3)), Sql.name(name));
            return attributes.stream()
                    .findFirst()
                    .map(first -> new Layout(
                            name,
                            first.isPartitioned(),
                            attributes.stream().collect(Collectors.toMap(Attribute::name, Attribute::type)),
                            Mapping.NONE));
        }

        Layout under(Mapping other) {
            return new Layout(name, isPartitioned, types, other);
        }

        String sqlName() {
            return (isPartitioned ? "" : "only ") + Sql.name(name);
        }
    }

    private record Group(@Nullable Long bucket, @Nullable LocalDate day, long rows, long checksum) {}

    private final GentleSession session;
    private final Subject subject;
    private final TableSchema shape;
    private final Layout layout;
    private final Index index;
    private final PageScan scan;
    private final String keyHash;
    private final String rowHash;

    TableQueries(GentleSession session, Subject subject, Layout layout, Index index, long bytesPerSecond) {
        this.session = session;
        this.subject = subject;
        this.shape = subject.shape();
        this.layout = layout;
        this.index = index;
        scan = new PageScan(session, Sql.name(layout.name()), bytesPerSecond);
        keyHash = session.hashOf(values(shape.key()), subject.hash());
        rowHash = session.hashOf(values(shape.columnNames()), subject.hash());
    }

    private String values(List<String> columns) {
        return columns.stream()
                .map(layout.mapping()::nameOf)
                .map(column -> layout.types().containsKey(column) ? Sql.name(column) : "null::text")
                .collect(joining(", "));
    }

    @Override
    public void sum(Checksums into) {
        String dateColumn =
                subject.dateColumn() == null ? null : layout.mapping().nameOf(subject.dateColumn());
        boolean byDay = into.within().isAll()
                && dateColumn != null
                && Subject.isDate(layout.types().getOrDefault(dateColumn, ""));
        String select =
                "select bucket, day, count(*), sum(hash) from (select %s & %d as bucket, %s::date as day, %s as hash "
                        .formatted(
                                keyHash, into.mask(), byDay ? Sql.name(requireNonNull(dateColumn)) : "null", rowHash);
        String groups = byDay ? "grouping sets (bucket, day)" : "bucket, day";
        scan.run(
                (connection, rows) -> Sql.query(
                        connection,
                        select + rows + within(into.within()) + ") hashed group by " + groups,
                        row -> new Group(
                                row.getObject(1, Long.class),
                                row.getObject(2, LocalDate.class),
                                row.getLong(3),
                                row.getBigDecimal(4).longValue())),
                group -> {
                    if (group.bucket() != null) {
                        into.add(group.bucket(), group.rows(), group.checksum());
                    } else if (group.day() != null) {
                        into.addDay(group.day(), group.rows(), group.checksum());
                    }
                });
    }

    private String within(Buckets buckets) {
        return buckets.isAll()
                ? ""
                : Arrays.stream(buckets.ids())
                        .mapToObj(Long::toString)
                        .collect(joining(
                                ",",
                                " and %s & %d = any ('{".formatted(keyHash, Buckets.mask(buckets.bits())),
                                "}'::bigint[])"));
    }

    @Override
    public void list(Buckets buckets, ObjLongConsumer<Row> keys) {
        String select = "select %s, %s ".formatted(values(shape.key()), rowHash);
        String filter = within(buckets);
        scan.run(
                (connection, rows) -> Sql.query(
                        connection,
                        select + rows + filter,
                        row -> Map.entry(
                                rowOf(row, shape.key()), row.getLong(shape.key().size() + 1))),
                listed -> keys.accept(listed.getKey(), listed.getValue()));
    }

    @Override
    public List<Image> read(List<Row> keys) {
        List<String> columns = shape.columnNames();
        return select(keys, "", row -> new Image(shape, rowOf(row, columns)), columns);
    }

    /** For each row with one of these keys, something that is read from {@code columns} and then from {@code more}. */
    <T> List<T> select(List<Row> keys, String more, Sql.RowMapper<T> mapper, List<String> columns) {
        String select = "select %s%s ".formatted(values(columns), more);
        var found = new ArrayList<T>();
        var unindexed = new ArrayList<Row>();
        for (List<Row> part : Lists.partition(keys, KEYS_IN_A_QUERY)) {
            index.matching(part)
                    .ifPresentOrElse(
                            condition -> found.addAll(session.read(
                                    layout.sqlName(),
                                    connection -> fetch(
                                            connection,
                                            select + "from %s where (%s)".formatted(layout.sqlName(), condition.sql()),
                                            condition.parameters(),
                                            part,
                                            columns,
                                            mapper))),
                            () -> unindexed.addAll(part));
        }
        if (!unindexed.isEmpty()) {
            Object hashes = unindexed.stream().mapToLong(subject.hash()::of).toArray();
            String filter = " and %s = any (?::bigint[])".formatted(keyHash);
            scan.run(
                    (connection, rows) ->
                            fetch(connection, select + rows + filter, List.of(hashes), unindexed, columns, mapper),
                    found::add);
        }
        return found;
    }

    /** A few rows at a time, since they may be wide. Only a key's own text counts as the key. */
    private <T> List<T> fetch(
            Connection connection,
            String sql,
            List<Object> parameters,
            List<Row> keys,
            List<String> columns,
            Sql.RowMapper<T> mapper)
            throws SQLException {
        Set<Row> wanted = new HashSet<>(keys);
        int[] places =
                shape.key().stream().mapToInt(name -> columns.indexOf(name) + 1).toArray();
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            statement.setFetchSize(ROWS_IN_A_FETCH);
            var found = new ArrayList<T>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    if (wanted.contains(rowOf(rows, shape.key(), places))) {
                        found.add(mapper.map(rows));
                    }
                }
            }
            return found;
        }
    }

    /** Keys from pages chosen at random. */
    List<Row> sample(int count) {
        return session.read(
                layout.sqlName(),
                connection -> Sql.query(
                        connection,
                        """
                        select %s from %s tablesample system ((
                            select least(100, 100.0 * ? * current_setting('block_size')::int / greatest(1, sum(pg_relation_size(oid))))
                            from (select ?::regclass union select relid from pg_partition_tree(?::regclass)) part (oid)))
                        order by random() limit ?""".formatted(values(shape.key()), layout.sqlName()),
                        row -> rowOf(row, shape.key()),
                        count,
                        Sql.name(layout.name()),
                        Sql.name(layout.name()),
                        count));
    }

    /** From the first columns of a result. */
    static Row rowOf(ResultSet row, List<String> names) throws SQLException {
        return rowOf(row, names, IntStream.rangeClosed(1, names.size()).toArray());
    }

    private static Row rowOf(ResultSet row, List<String> names, int[] places) throws SQLException {
        var values = new String[places.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = row.getString(places[i]);
        }
        return new Row(names, values);
    }
}
