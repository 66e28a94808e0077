package io.lazaret.sink.reconcile.postgres;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Mapping;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.reconcile.compare.Buckets;
import io.lazaret.sink.reconcile.compare.Checksums;
import io.lazaret.sink.reconcile.compare.Image;
import io.lazaret.sink.reconcile.compare.Subject;
import io.lazaret.sink.reconcile.compare.TargetSide;
import io.lazaret.store.delivery.KeyIds;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A table in a PostgreSQL target. Each call looks it up anew, since the sink may make or alter it at any time. */
record PostgresSide(GentleSession session, String source, Subject subject, Mapping mapping, long bytesPerSecond)
        implements TargetSide {
    private static final int KEYS_IN_A_QUERY = 5000;

    private record Registered(int number, TableName name, List<String> key, boolean typedKey, Version floor) {}

    private Optional<Registered> registered() {
        return session
                .query(
                        "select number, schema_name, table_name, key, typed_key, floor from lazaret.tables where source = ? and table_id = ?",
                        row -> new Registered(
                                row.getInt(1),
                                new TableName(row.getString(2), row.getString(3)),
                                Sql.texts(row, "key"),
                                row.getBoolean(5),
                                Version.fromBytes(row.getBytes(6))),
                        source,
                        subject.shape().table().id())
                .stream()
                .findFirst();
    }

    private Optional<TableQueries> queries() {
        return registered()
                .flatMap(table -> TableQueries.Layout.of(session, table.name())
                        .map(layout -> new TableQueries(
                                session,
                                subject,
                                layout.under(mapping),
                                keys -> matching(table, layout, keys),
                                bytesPerSecond)));
    }

    private Optional<TableQueries.Condition> matching(Registered table, TableQueries.Layout layout, List<Row> keys) {
        if (!table.key().equals(subject.shape().key())
                || !layout.types().keySet().containsAll(table.key())) {
            return Optional.empty();
        }
        if (table.typedKey()) {
            return TableQueries.Condition.onColumns(
                    table.key(), name -> requireNonNull(layout.types().get(name)), keys);
        }
        // A row that somebody added by hand has no id.
        return Optional.of(
                new TableQueries.Condition("_lz_key = any (?::text[]) or _lz_key is null", List.<Object>of(ids(keys))));
    }

    private static Object ids(List<Row> keys) {
        return keys.stream().map(KeyIds::of).toArray(String[]::new);
    }

    @Override
    public void sum(Checksums into) {
        queries().ifPresent(table -> table.sum(into));
    }

    @Override
    public void list(Buckets buckets, ObjLongConsumer<Row> keys) {
        queries().ifPresent(table -> table.list(buckets, keys));
    }

    @Override
    public List<Image> read(List<Row> keys) {
        return queries().map(table -> table.read(keys)).orElse(List.of());
    }

    @Override
    public List<Mark> marks(List<Row> keys) {
        // The rows come first: one that is deleted meanwhile then shows as a deletion, and never as nothing.
        List<String> names = subject.shape().key();
        var rows = new HashMap<Row, Version>();
        queries()
                .ifPresent(table -> table.select(
                                keys,
                                ", _lz_version",
                                row -> Map.entry(
                                        TableQueries.rowOf(row, names), version(row.getBytes(names.size() + 1))),
                                names)
                        .forEach(row -> rows.merge(row.getKey(), row.getValue(), PostgresSide::newer)));
        Optional<Registered> table = registered();
        if (table.isEmpty()) {
            return Collections.nCopies(keys.size(), new Mark(Version.ORIGIN, null));
        }
        var marks = new ArrayList<Mark>();
        for (List<Row> part : Lists.partition(keys, KEYS_IN_A_QUERY)) {
            marks.addAll(session.query(
                    """
                    select place::int,
                           (select version from lazaret.deleted_keys where table_number = ? and key_id = k.id),
                           (select version from lazaret.held_keys where table_number = ? and key_id = k.id order by 1 desc limit 1)
                    from unnest(?::text[]) with ordinality k (id, place) order by place""",
                    row -> {
                        Version live = rows.get(part.get(row.getInt(1) - 1));
                        byte[] hold = row.getBytes(3);
                        return new Mark(
                                live != null
                                        ? live
                                        : newer(
                                                version(row.getBytes(2)),
                                                table.get().floor()),
                                hold == null ? null : Version.fromBytes(hold));
                    },
                    table.get().number(),
                    table.get().number(),
                    ids(part)));
        }
        return marks;
    }

    /** A row that somebody added by hand has none. */
    private static Version version(byte @Nullable [] bytes) {
        return bytes == null || bytes.length != Version.BYTES ? Version.ORIGIN : Version.fromBytes(bytes);
    }

    private static Version newer(Version one, Version other) {
        return one.isAfter(other) ? one : other;
    }

    @Override
    public long deletedKeys() {
        return registered()
                .map(table -> session.one(
                        "select count(*) from lazaret.deleted_keys where table_number = ?",
                        row -> row.getLong(1),
                        table.number()))
                .orElse(0L);
    }
}
