package io.lazaret.sink.postgres;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.KeyRange;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Mapping;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.apply.Past;
import io.lazaret.sink.apply.PastRows;
import io.lazaret.sink.apply.Refused;
import io.lazaret.sink.apply.TableWrite;
import io.lazaret.sink.apply.TargetShadow;
import io.lazaret.sink.apply.TargetTable;
import io.lazaret.store.delivery.KeyIds;
import io.lazaret.store.schema.AlteredTables;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source table's live rows, under the source's column names and with the version of each. It lasts as long as its session. */
final class PostgresTable implements TargetTable {
    private static final String VERSION = "_lz_version";

    /** How many writes look before they insert, once one has met a key that was taken. */
    private static final int WARY_INSERTS = 1000;

    private final Session session;
    private final Catalog catalog;
    private final TableName sourceName;
    private final FirstStatistics statistics;

    /** The shapes that the table is known to take, as long as nobody alters it. */
    private final Set<Integer> fitted = new HashSet<>();

    private Registration table;
    private KeyIndex index;
    private KeyLedger ledger;
    private Setup setup;
    private @Nullable TargetShadow shadow;
    private @Nullable Staging staging;
    private int insertsUntilTrust;
    private @Nullable PostgresPast past;

    PostgresTable(Session session, Catalog catalog, TableSchema shape, TableName name) {
        this.session = session;
        this.catalog = catalog;
        this.sourceName = shape.table();
        this.statistics = new FirstStatistics(session);
        // The slack lets most updates stay on their page, where they need no new index entry.
        this.table = catalog.establish(
                sourceName,
                name,
                claimed -> session.execute("create table %s (%s%s bytea) with (fillfactor = 90)"
                        .formatted(
                                Sql.name(claimed),
                                Catalog.definitions(
                                        catalog.setupOf(shape.table()).mapping().of(shape)),
                                VERSION)));
        this.index = new KeyIndex(table, catalog.typesOf(table.name()));
        this.ledger = new KeyLedger(session, table.number());
        this.setup = catalog.setupOf(sourceName);
    }

    static List<String> ownColumns(Registration table) {
        return table.typedKey() ? List.of(VERSION) : List.of(VERSION, KeyIndex.COLUMN);
    }

    void open(TableSchema shape, boolean alone) {
        lock(alone || !fitted.contains(shape.version()));
        ledger.refresh();
    }

    private void lock(boolean alone) {
        Registration before = table;
        // One who waits while the table and its shadow trade places finds neither, and must ask again.
        table = catalog.lock(sourceName, alone)
                .or(() -> catalog.lock(sourceName, alone))
                .orElseThrow();
        if (table.number() != before.number()) {
            ledger = new KeyLedger(session, table.number());
        }
        if (table.revision() != before.revision() || table.number() != before.number()) {
            fitted.clear();
            index = new KeyIndex(table, catalog.typesOf(table.name()));
            staging = null;
            setup = catalog.setupOf(sourceName);
            shadow = null;
        }
    }

    @Override
    public Version migrated() {
        return setup.migrated();
    }

    @Override
    public Mapping mapping() {
        return setup.mapping();
    }

    @Override
    public Optional<TargetShadow> shadow() {
        if (shadow == null && setup.hasShadow()) {
            shadow = new PostgresShadow(session, catalog, table, setup.shadowRules());
        }
        return Optional.ofNullable(shadow);
    }

    @Override
    public boolean fit(TableSchema shape, Version at) {
        if (fitted.contains(shape.version())) {
            return true;
        }
        lock(true);
        new HandAlterations(session).requireNone(table, List.of());
        if (table.altered()) {
            throw new Refused(
                    AlteredTables.CODE,
                    "the target's table %s, or one beside it, was altered by hand".formatted(table.name()));
        }
        follow();
        boolean mayBeTyped = KeyIndex.mayBeTyped(shape, catalog.typesOf(table.name()));
        boolean sameKey = table.key().equals(shape.key()) && (mayBeTyped || !table.typedKey());
        boolean unkeyed = table.key().isEmpty();
        if (!sameKey && !unkeyed && !isNewest(at)) {
            return false;
        }
        Catalog.Alterations alterations = catalog.alterationsFor(table, shape);
        if (!sameKey || alterations.areNeededBy(table)) {
            catalog.attempt(table, () -> {
                if (!sameKey && !unkeyed) {
                    dropKey(at);
                }
                catalog.alter(table, alterations);
                if (!sameKey) {
                    addKey(shape, mayBeTyped, at);
                }
            });
            lock(true);
            follow();
        }
        if (staging == null) {
            staging = new Staging(session, table, index);
        }
        fitted.add(shape.version());
        return true;
    }

    @Override
    public PastRows past(Past kind) {
        if (past == null) {
            past = new PostgresPast(session, catalog, kind, sourceName, table, index);
        }
        return past;
    }

    private void follow() {
        if (past != null) {
            past.follow(table, index);
        }
    }

    private Sweep sweepAt(Version floor) {
        return new Sweep(session, table, floor, past == null ? condition -> {} : past::removing);
    }

    /** Shapes are numbered by what they are and not by when, so only versions tell which key came last. */
    private boolean isNewest(Version at) {
        return at.isAfter(table.keyedSince())
                && !session.test(
                        "select exists (select from %s where %s > ?)".formatted(table.sqlName(), VERSION),
                        at.toBytes());
    }

    private void dropKey(Version at) {
        sweepAt(at).everything();
        session.execute("alter table %s drop constraint %s, drop column if exists %s"
                .formatted(table.sqlName(), keyConstraint(), KeyIndex.COLUMN));
    }

    private void addKey(TableSchema shape, boolean typed, Version at) {
        if (!typed) {
            session.execute("alter table %s add %s text collate \"C\"".formatted(table.sqlName(), KeyIndex.COLUMN));
        }
        session.execute("alter table %s add constraint %s unique (%s)"
                .formatted(table.sqlName(), keyConstraint(), typed ? Sql.names(shape.key()) : KeyIndex.COLUMN));
        session.sql(
                        "update lazaret.tables set key = ?, typed_key = ?, keyed_since = ? where number = ?",
                        shape.key().toArray(String[]::new),
                        typed,
                        at.toBytes(),
                        table.number())
                .update();
    }

    private String keyConstraint() {
        return "_lz_key_" + table.number();
    }

    @Override
    public Version floor() {
        return table.floor();
    }

    @Override
    public Version horizon() {
        return table.horizon();
    }

    @Override
    public Map<Row, Version> rows(List<Row> keys) {
        // Keys of another kind are asked for when the table could not be altered for them.
        if (keys.isEmpty() || table.altered() || !keys.get(0).names().equals(table.key())) {
            return new HashMap<>();
        }
        var byId = new HashMap<String, Version>();
        session.sql(
                        "select %s, %s from %s where %s"
                                .formatted(index.id(), VERSION, table.sqlName(), index.matches()),
                        index.parameters(keys))
                .query(row -> {
                    byte[] version = row.getBytes(2);
                    byId.put(row.getString(1), version == null ? Version.ORIGIN : Version.fromBytes(version));
                });
        var found = new HashMap<Row, Version>();
        if (!byId.isEmpty()) {
            keys.forEach(key -> found.computeIfAbsent(key, unused -> byId.get(KeyIds.of(key))));
        }
        return found;
    }

    @Override
    public Map<Row, Version> deletions(List<Row> keys) {
        return ledger.deletions(keys);
    }

    @Override
    public Map<Row, List<Version>> holds(List<Row> keys) {
        return ledger.holds(keys);
    }

    @Override
    public void write(TableSchema shape, TableWrite write) {
        if (!write.deletes().isEmpty()) {
            List<Row> keys = write.deletes().stream().map(Change::key).toList();
            session.sql("delete from %s where %s".formatted(table.sqlName(), index.matches()), index.parameters(keys))
                    .update();
        }
        var columns = new ArrayList<>(shape.columnNames());
        columns.addAll(ownColumns(table));
        if (!write.upserts().isEmpty()) {
            merge(columns, write.upserts());
        }
        if (!write.inserts().isEmpty()) {
            insert(columns, write.inserts());
            statistics.afterInserting(write.inserts().size(), table, index);
        }
        ledger.write(write);
    }

    /** A sync may read a row before the stream creates it. At other times a new row's key is free. */
    @Override
    public boolean takesNewRowsOnTrust() {
        return insertsUntilTrust == 0;
    }

    private void insert(List<String> columns, List<Change> rows) {
        Runnable copy = () -> session.copy(table.sqlName(), columns, out -> copy(rows, out));
        if (insertsUntilTrust > 0) {
            insertsUntilTrust--;
            copy.run();
        } else if (!session.staysUnique(copy)) {
            insertsUntilTrust = WARY_INSERTS;
            merge(columns, rows);
        }
    }

    private void merge(List<String> columns, List<Change> rows) {
        requireNonNull(staging).merge(columns, rows.size(), out -> copy(rows, out));
    }

    private void copy(List<Change> changes, CopyRows out) {
        for (Change change : changes) {
            out.values(requireNonNull(change.after())).bytes(change.version().toBytes());
            if (!table.typedKey()) {
                out.text(KeyIds.of(change.key()));
            }
            out.endRow();
        }
    }

    @Override
    public void syncStarted(Marker marker) {
        session.sql(
                        "insert into lazaret.syncs (table_number, sync_id, floor) values (?, ?, ?) on conflict do nothing",
                        table.number(),
                        marker.syncId(),
                        marker.floor().toBytes())
                .update();
    }

    @Override
    public int syncEnded(Marker marker, int partition) {
        return session.sql(
                        """
                insert into lazaret.syncs as s (table_number, sync_id, floor, floor_at, ended_on) values (?, ?, ?, ?, array[?])
                on conflict (table_number, sync_id, floor) do update
                set ended_on = array_remove(s.ended_on, excluded.ended_on[1]) || excluded.ended_on
                returning case when swept then 0 else cardinality(ended_on) end""",
                        table.number(),
                        marker.syncId(),
                        marker.floor().toBytes(),
                        marker.at().atOffset(ZoneOffset.UTC),
                        partition)
                .query(Integer.class)
                .single();
    }

    @Override
    public void sweep(TableSchema shape, Marker marker) {
        Sweep sweep = sweepAt(marker.floor());
        KeyRange range = marker.range();
        if (table.altered()) {
            // Its key may be gone. The sync that follows its mending sweeps it.
        } else if (marker.kind() == Marker.Kind.TRUNCATED) {
            try {
                follow();
            } catch (Refused refused) {
                // The side table takes the columns that it has.
            }
            sweep.truncate();
        } else if (marker.kind() == Marker.Kind.SYNC_ENDED && range == null) {
            sweep.whole(index);
            catalog.restoreTypes(table, shape);
        } else if (range != null && table.key().equals(shape.key())) {
            sweep.range(index, range, shape.column(range.column()).orElseThrow().type());
        }
        session.sql(
                        "update lazaret.syncs set swept = true where table_number = ? and sync_id = ? and floor = ?",
                        table.number(),
                        marker.syncId(),
                        marker.floor().toBytes())
                .update();
        lock(true);
        ledger.refresh();
    }
}
