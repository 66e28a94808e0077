package io.lazaret.sink.postgres;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.erasure.Erasable;
import io.lazaret.core.event.Row;
import io.lazaret.platform.pg.Sql;
import io.lazaret.store.delivery.KeyIds;
import io.lazaret.store.erasure.ErasureOrder;
import io.lazaret.store.quarantine.Hash;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds and deletes erased rows in one source's tables, in the tables beside them, and in what is remembered of keys. */
final class PostgresErasure {
    private static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");

    /** The rows of one table that are to go. */
    private record Selection(Registration table, boolean live, Map<String, String> types, Row values) {
        String rows() {
            String byKey = values.names().equals(table.key()) && !table.typedKey()
                    ? " and %s = %s".formatted(KeyIndex.COLUMN, Sql.literal(KeyIds.of(values)))
                    : "";
            return table.sqlName() + " where "
                    + values.names().stream()
                            .map(name -> hasText(Sql.name(name), String.valueOf(types.get(name)), values.value(name)))
                            .collect(joining(" and "))
                    + byKey;
        }
    }

    private final Session session;
    private final Catalog catalog;
    private final String source;

    PostgresErasure(Session session, Catalog catalog, String source) {
        this.session = session;
        this.catalog = catalog;
        this.source = source;
    }

    long count(List<Erasable> rows) {
        return selections(rows, "").stream()
                .mapToLong(selection -> session.sql("select count(*) from " + selection.rows())
                        .query(Long.class)
                        .single())
                .sum();
    }

    long erase(ErasureOrder order) {
        long rows = selections(order.rows(), "for update").stream()
                .mapToLong(this::delete)
                .sum();
        session.sql(
                        """
                        delete from lazaret.held_keys h using unnest(?::bytea[], ?::bytea[]) e (key_hash, version)
                        where h.key_hash = e.key_hash and h.version <= e.version""",
                        Hash.array(order.holds().stream()
                                .map(ErasureOrder.Hold::keyHash)
                                .toList()),
                        order.holds().stream()
                                .map(hold -> hold.version().toBytes())
                                .toArray(byte[][]::new))
                .update();
        return rows;
    }

    /** Tables are locked in the order in which batches lock them. Those beside a table have its source as a prefix. */
    private List<Selection> selections(List<Erasable> rows, String lock) {
        return rows.stream()
                .sorted(Comparator.comparing(Erasable::table))
                .flatMap(erasable -> session
                        .sql(
                                "select * from lazaret.tables where split_part(source, ':', 1) = ? and table_id = ? order by source "
                                        + lock,
                                source,
                                erasable.table().id())
                        .query((row, number) -> Map.entry(
                                Registration.read(row, number),
                                row.getString("source").equals(source)))
                        .list()
                        .stream()
                        .filter(found -> catalog.exists(found.getKey().name()))
                        .map(found -> new Selection(
                                found.getKey(),
                                found.getValue(),
                                catalog.typesOf(found.getKey().name()),
                                erasable.values())))
                .filter(selection -> selection
                        .types()
                        .keySet()
                        .containsAll(selection.values().names()))
                .toList();
    }

    private long delete(Selection selection) {
        Registration table = selection.table();
        if (table.key().containsAll(selection.values().names())) {
            forgetKeys(table, selection.values());
        } else if (selection.live() && !table.key().isEmpty()) {
            return deleteAndRemember(selection);
        }
        return session.sql("delete from " + selection.rows()).update();
    }

    /** The row may have had another subject once, and a replay must not bring that older state back. */
    private long deleteAndRemember(Selection selection) {
        Registration table = selection.table();
        return session.sql("""
                        with gone (key_id, version) as (delete from %s returning %s, _lz_version),
                        remembered as (
                            insert into lazaret.deleted_keys as d (table_number, key_id, version)
                            select %d, key_id, version from gone where key_id is not null and version is not null
                            on conflict (table_number, key_id) do update
                            set version = greatest(d.version, excluded.version), deleted_at = now())
                        select count(*) from gone""".formatted(selection.rows(), new KeyIndex(table, selection.types()).id(), table.number()))
                .query(Long.class)
                .single();
    }

    /** Here the key itself is what must go. Its mark keeps every version of the row out. */
    private void forgetKeys(Registration table, Row values) {
        String deleted = values.names().stream()
                .map(name -> "key_id::json ->> %d is not distinct from %s"
                        .formatted(table.key().indexOf(name), Sql.literal(values.value(name))))
                .collect(joining(" and "));
        String held = values.names().stream()
                .map(name -> "key ->> %s is not distinct from %s"
                        .formatted(Sql.literal(name), Sql.literal(values.value(name))))
                .collect(joining(" and "));
        session.sql(
                        "delete from lazaret.deleted_keys where table_number = %d and case when key_id like '[%%' then %s end"
                                .formatted(table.number(), deleted))
                .update();
        session.sql("delete from lazaret.held_keys where table_number = %d and %s".formatted(table.number(), held))
                .update();
    }

    /** Compares text, as the marks do, in a form that an index can serve wherever that gives the same answer. */
    private static String hasText(String column, String type, @Nullable String value) {
        if (value == null) {
            return column + " is null";
        }
        if (INTEGERS.contains(type) && value.matches("0|-?[1-9][0-9]{0,17}")) {
            return column + " = " + value;
        }
        boolean direct = ColumnTypes.isString(type)
                || (type.equals("uuid") && value.matches("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"));
        return (direct ? column : ColumnTypes.textOf(column)) + " = " + Sql.literal(value);
    }
}
