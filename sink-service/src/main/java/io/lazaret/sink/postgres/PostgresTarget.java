package io.lazaret.sink.postgres;

import io.lazaret.core.erasure.Erasable;
import io.lazaret.core.event.Barrier;
import io.lazaret.core.schema.Migration;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.platform.kafka.OffsetTable;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.kafka.TopicHandler;
import io.lazaret.platform.pg.Database;
import io.lazaret.sink.apply.FactTable;
import io.lazaret.sink.apply.PartitionMark;
import io.lazaret.sink.apply.Refused;
import io.lazaret.sink.apply.Report;
import io.lazaret.sink.apply.Route;
import io.lazaret.sink.apply.Target;
import io.lazaret.sink.apply.TargetTable;
import io.lazaret.sink.apply.TargetTransaction;
import io.lazaret.sink.atomic.Stage;
import io.lazaret.store.delivery.Receipt;
import io.lazaret.store.delivery.TargetCounts;
import io.lazaret.store.delivery.TargetTally;
import io.lazaret.store.erasure.ErasureOrder;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database as a target. Rows, versions, holds, counts and offsets commit together. */
public final class PostgresTarget implements Stage.Owner {
    private final Session session;
    private final String source;
    private final UnaryOperator<TableName> naming;
    private final OffsetTable offsets;
    private final Catalog catalog;
    private final Outbox outbox;
    private final Map<TableName, PostgresTable> tables = new HashMap<>();
    private @Nullable PostgresFacts facts;

    private PostgresTarget(Session session, Route route, UnaryOperator<TableName> naming, Consumer<String> onLoss) {
        this.session = session;
        this.source = route.source();
        this.naming = naming;
        this.offsets = new OffsetTable("lazaret.offsets", source);
        this.catalog = new Catalog(session, source, onLoss);
        this.outbox = new Outbox(session, source, route.target());
    }

    /**
     * Connects, and makes Lazaret's own tables if they are not there.
     *
     * @param naming what each of the source's tables is called in the target
     * @param onLoss told, in words, of a table that somebody has dropped
     */
    public static Target open(Database database, Route route, UnaryOperator<TableName> naming, Consumer<String> onLoss)
            throws SQLException {
        var target = new PostgresTarget(new Session(database), route, naming, onLoss);
        try {
            target.catalog.install();
            target.session.commit();
            return target;
        } catch (SQLException | RuntimeException e) {
            target.close();
            throw e;
        }
    }

    @Override
    public <T> T withOffsets(TopicHandler.OffsetWork<T> work) throws SQLException {
        T result = work.run(offsets, session.connection());
        session.commit();
        return result;
    }

    @Override
    public TargetTransaction begin(TopicBatch batch) throws SQLException {
        offsets.advance(session.connection(), batch);
        return new Transaction();
    }

    @Override
    public void migrate(Migration migration) throws SQLException {
        if (new Migrator(session, catalog, source, naming).migrate(migration)) {
            tables.remove(migration.before().table());
        }
    }

    @Override
    public Map<TableName, String> alterations() throws SQLException {
        Map<TableName, String> found = new HandAlterations(session).mark(source);
        session.commit();
        return found;
    }

    @Override
    public Stage stage() {
        // What the tables remember of their shapes may have been rolled back.
        return new PostgresStage(session, source, tables::clear);
    }

    @Override
    public void report(int partitions, Consumer<Report> store) throws SQLException {
        store.accept(outbox.take(complete(partitions)));
        session.commit();
    }

    private @Nullable Barrier complete(int partitions) {
        return PartitionMark.complete(marks(), partitions);
    }

    private Map<Integer, PartitionMark> marks() {
        var marks = new HashMap<Integer, PartitionMark>();
        session.sql("select number, highest, barrier, through from lazaret.partitions where source = ?", source)
                .query(row -> {
                    byte[] barrier = row.getBytes(3);
                    marks.put(
                            row.getInt(1),
                            new PartitionMark(
                                    Version.fromBytes(row.getBytes(2)),
                                    barrier == null
                                            ? null
                                            : new Barrier(
                                                    source,
                                                    Version.fromBytes(barrier),
                                                    row.getObject(4, OffsetDateTime.class)
                                                            .toInstant())));
                });
        return marks;
    }

    @Override
    public void prune(int partitions, Instant deletedBefore) throws SQLException {
        Barrier complete = complete(partitions);
        if (complete != null) {
            for (int table : session.sql("select number from lazaret.tables where source = ?", source)
                    .query((row, n) -> row.getInt(1))
                    .list()) {
                session.execute("select from lazaret.tables where number = %d for update".formatted(table));
                session.sql(
                                """
                        with pruned as (
                            delete from lazaret.deleted_keys where table_number = %1$d and deleted_at < ? and version < least(?, (
                                select s.floor from lazaret.syncs s join lazaret.tables t on t.number = s.table_number
                                where t.number = %1$d and not s.swept and s.floor >= t.floor order by 1 limit 1))
                            returning version)
                        update lazaret.tables set horizon = greatest(horizon, (select version from pruned order by 1 desc limit 1))
                        where number = %1$d""".formatted(table),
                                deletedBefore.atOffset(ZoneOffset.UTC),
                                complete.version().toBytes())
                        .update();
                session.commit();
            }
        }
        session.commit();
    }

    @Override
    public long countErasable(List<Erasable> rows) throws SQLException {
        long count = new PostgresErasure(session, catalog, source).count(rows);
        session.commit();
        return count;
    }

    @Override
    public long erase(ErasureOrder order) throws SQLException {
        var rows = new AtomicLong();
        try {
            session.attempt(() -> rows.set(new PostgresErasure(session, catalog, source).erase(order)));
        } catch (Refused refused) {
            session.commit();
            throw refused;
        }
        session.commit();
        return rows.get();
    }

    @Override
    public void close() throws SQLException {
        session.close();
    }

    private final class Transaction implements TargetTransaction {
        @Override
        public Map<Integer, PartitionMark> marks() {
            return PostgresTarget.this.marks();
        }

        @Override
        public void mark(int partition, PartitionMark mark) {
            Barrier barrier = mark.barrier();
            session.sql("""
                    insert into lazaret.partitions values (?, ?, ?, ?, ?) on conflict (source, number)
                    do update set highest = excluded.highest, barrier = excluded.barrier, through = excluded.through""", source, partition, mark.highest().toBytes())
                    .param(4, barrier == null ? null : barrier.version().toBytes(), Types.BINARY)
                    .param(
                            5,
                            barrier == null ? null : barrier.through().atOffset(ZoneOffset.UTC),
                            Types.TIMESTAMP_WITH_TIMEZONE)
                    .update();
        }

        @Override
        public TargetTable table(TableSchema shape, boolean alone) {
            PostgresTable table = tables.computeIfAbsent(
                    shape.table(), name -> new PostgresTable(session, catalog, shape, naming.apply(name)));
            table.open(shape, alone);
            return table;
        }

        @Override
        public FactTable facts(TableSchema shape) {
            if (facts == null) {
                facts = new PostgresFacts(session, catalog, shape);
            }
            facts.open(shape);
            return facts;
        }

        @Override
        public void attempt(Runnable writes) {
            session.attempt(writes);
        }

        @Override
        public void receipt(List<Receipt> receipts) {
            session.copy(
                    "lazaret.receipts",
                    List.of("source", "table_id", "key_hash", "version", "deleted"),
                    out -> receipts.forEach(receipt -> out.text(source)
                            .text(receipt.table().id())
                            .bytes(receipt.keyHash())
                            .bytes(receipt.version().toBytes())
                            .text(Boolean.toString(receipt.deleted()))
                            .endRow()));
        }

        @Override
        public void count(TargetCounts.Scope scope, TargetTally tally) {
            session.sql(
                            """
                    insert into lazaret.counts as c values (?, ?, ?, ?, ?, ?, ?, ?) on conflict (source, day, batch, synced) do update
                    set applied = c.applied + excluded.applied, superseded = c.superseded + excluded.superseded,
                        duplicate = c.duplicate + excluded.duplicate, refused = c.refused + excluded.refused, reported = false""",
                            source,
                            scope.day(),
                            scope.batch(),
                            scope.synced(),
                            tally.applied(),
                            tally.superseded(),
                            tally.duplicate(),
                            tally.refused())
                    .update();
        }

        @Override
        public void commit() throws SQLException {
            session.commit();
        }
    }
}
