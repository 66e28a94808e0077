package io.lazaret.capture.stream;

import static java.util.Objects.requireNonNull;

import io.lazaret.capture.context.Capture;
import io.lazaret.capture.debezium.LogListener;
import io.lazaret.capture.debezium.Relation;
import io.lazaret.capture.debezium.Tuple;
import io.lazaret.capture.read.TableReader;
import io.lazaret.core.event.Barrier;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Operation;
import io.lazaret.core.event.Origin;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.store.source.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Turns a source's log into versioned changes on its raw topic. About once a second, between transactions, it waits
 * for Kafka, writes a barrier and stores its position; only then may the source forget that much of its log.
 */
public final class ChangeStream implements LogListener, AutoCloseable {
    private static final long CHECKPOINT_NANOS = Duration.ofMillis(900).toNanos();

    /** The old row is a courtesy to other readers of the topic, and must not double a huge one. */
    private static final long LARGEST_BEFORE = 16 << 20;

    /** Repeats the proof of continuity, and returns the slot's confirmed position. */
    public interface Proof {
        long run(Connection connection) throws SQLException;
    }

    private final Capture capture;
    private final Floors floors;
    private final Visibility visibility;
    private final Proof proof;
    private final TableReader reader;
    private final RawTopic topic;
    private final LoggedTables tables;
    private final WholeRows rows;

    private volatile Resumption resumption;
    private volatile Position position;
    private volatile boolean started;
    private final LongAdder changeCount = new LongAdder();
    private long checkpointAt = System.nanoTime();

    private boolean repeat;
    private long commitLsn;
    private long xid;
    private int order;
    private String idPrefix = "";
    private Instant committedAt = Instant.EPOCH;
    private Instant capturedAt = Instant.EPOCH;

    public ChangeStream(
            Capture capture, Position position, Floors floors, Visibility visibility, TableKeeper keeper, Proof proof) {
        this.capture = capture;
        this.position = position;
        this.floors = floors;
        this.visibility = visibility;
        this.proof = proof;
        reader = new TableReader(capture.settings().database());
        topic = new RawTopic(capture.writer());
        tables = new LoggedTables(capture, reader, keeper);
        rows = new WholeRows(capture, topic, reader, visibility);
        resumption = new Resumption(position, position.lsn());
    }

    public boolean hasStarted() {
        return started;
    }

    /** How many row changes have passed, which tells whether the application is writing. */
    public long changeCount() {
        return changeCount.sum();
    }

    @Override
    public void slotHeld() throws SQLException {
        resumption = new Resumption(position, proof.run(reader.connection()));
        started = true;
    }

    @Override
    public void begin(long nextCommitLsn, Instant nextCommittedAt, int nextXid) {
        repeat = resumption.isRepeat(nextCommitLsn);
        commitLsn = nextCommitLsn;
        committedAt = nextCommittedAt;
        capturedAt = Instant.ofEpochMilli(capture.clock().millis());
        xid = Integer.toUnsignedLong(nextXid);
        order = 0;
        idPrefix = capture.eventIdPrefix(commitLsn);
        if (!repeat) {
            visibility.streamed(nextXid);
        }
    }

    @Override
    public void relation(Relation relation) {
        tables.define(relation);
    }

    @Override
    public void change(long lsn, long relationOid, @Nullable Tuple old, @Nullable Tuple tuple, Operation operation)
            throws SQLException {
        // The message's form alone keeps room for a key change, so no setting can shift a redelivered version.
        Version first = nextVersion();
        Version second = old != null && tuple != null ? nextVersion() : first;
        LoggedTable table = repeat ? null : tables.changed(relationOid, first).orElse(null);
        if (table == null) {
            return;
        }
        changeCount.increment();
        var origin = new Origin(lsn, xid, committedAt, capturedAt);
        if (tuple == null) {
            delete(table, requireNonNull(old), first, origin);
            return;
        }
        Row key = table.key(tuple, old);
        if (old != null && !table.key(old, null).equals(key)) {
            delete(table, old, first, origin);
            write(table, Operation.CREATE, key, tuple, old, second, origin);
        } else {
            write(table, operation, key, tuple, old, first, origin);
        }
    }

    private void delete(LoggedTable table, Tuple old, Version version, Origin origin) throws SQLException {
        Change change =
                changeOf(table, Operation.DELETE, version, table.key(old, null), before(table, old), null, origin);
        if (table.keyIsUnique()) {
            rows.publish(change, table.size(old, null));
        } else {
            rows.publishReread(change, table, table.size(old, null));
        }
    }

    private void write(
            LoggedTable table,
            Operation operation,
            Row key,
            Tuple tuple,
            @Nullable Tuple old,
            Version version,
            Origin origin)
            throws SQLException {
        long size = table.size(tuple, old);
        if (!table.isWhole(tuple, old)) {
            rows.publishReread(changeOf(table, operation, version, key, null, null, origin), table, 0);
        } else if (size > capture.maxRowBytes()) {
            rows.publish(changeOf(table, operation, version, key, null, null, origin), 0);
        } else {
            Row before = operation == Operation.UPDATE ? before(table, old) : null;
            rows.publish(changeOf(table, operation, version, key, before, table.row(tuple, old), origin), size);
        }
    }

    private @Nullable Row before(LoggedTable table, @Nullable Tuple old) {
        return old != null && table.hasFullIdentity() && table.size(old, null) <= LARGEST_BEFORE
                ? table.row(old, null)
                : null;
    }

    private Change changeOf(
            LoggedTable table,
            Operation operation,
            Version version,
            Row key,
            @Nullable Row before,
            @Nullable Row after,
            Origin origin) {
        Change.Image image =
                after == null && operation != Operation.DELETE ? Change.Image.TOO_LARGE : Change.Image.EXACT;
        return new Change(
                idPrefix + version.order(),
                capture.source(),
                table.schema().table(),
                table.schema().version(),
                operation,
                version,
                key,
                before,
                after,
                image,
                origin,
                null);
    }

    @Override
    public void truncate(long relationOid) throws SQLException {
        Version floor = nextVersion();
        tables.forgetLastDefined();
        Optional<LoggedTable> table = repeat ? Optional.empty() : tables.get(relationOid, floor);
        if (table.isPresent()) {
            TableSchema schema = table.get().schema();
            rows.flush();
            topic.sendToAll(new Marker(
                    Marker.Kind.TRUNCATED,
                    capture.source(),
                    schema.table(),
                    schema.version(),
                    floor,
                    committedAt,
                    0,
                    null));
        }
    }

    @Override
    public void message(String content) {
        floors.reached(content, new Floors.Floor(nextVersion(), committedAt));
    }

    @Override
    public void commit(long endLsn) throws SQLException {
        tables.forgetLastDefined();
        if (repeat) {
            resumption.repeated(endLsn, committedAt);
        } else if (System.nanoTime() - checkpointAt >= CHECKPOINT_NANOS) {
            rows.flush();
            topic.awaitAcknowledged();
            topic.sendToAll(new Barrier(capture.source(), nextVersion(), committedAt));
            Position next = position.at(endLsn, committedAt, visibility.unseen(reader.connection()));
            capture.stores().states().save(capture.lease(), capture.source(), next);
            position = next;
            checkpointAt = System.nanoTime();
        }
    }

    private Version nextVersion() {
        order = Math.incrementExact(order);
        return new Version(capture.epoch(), commitLsn, order, 0);
    }

    @Override
    public void idle() throws SQLException {
        rows.flush();
    }

    @Override
    public long releasableLsn() {
        return resumption.isProved() ? position.lsn() : 0;
    }

    @Override
    public void close() throws SQLException {
        reader.close();
    }
}
