package io.lazaret.capture.source;

import io.lazaret.capture.catalog.Types;
import io.lazaret.capture.check.ServerCheck;
import io.lazaret.capture.context.Capture;
import io.lazaret.capture.context.CaptureStores;
import io.lazaret.capture.debezium.ReplicationSession;
import io.lazaret.capture.stream.ChangeStream;
import io.lazaret.capture.stream.Floors;
import io.lazaret.capture.stream.Visibility;
import io.lazaret.capture.sync.Syncing;
import io.lazaret.core.text.Counts;
import io.lazaret.core.version.Lsn;
import io.lazaret.platform.crypto.KeyedHash;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.obstacle.AllClear;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.source.Position;
import io.lazaret.store.source.SourceState;
import io.lazaret.store.source.SourceStates;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One source's capture from one connect to the next: its stream, its syncs, and the loop that tends both. */
final class SourceSession {
    private static final Logger log = LoggerFactory.getLogger(SourceSession.class);
    private static final Duration IDLE_ROUND = Duration.ofSeconds(1);
    private static final Duration BUSY_ROUND = Duration.ofMillis(100);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

    /** Looking at the catalog takes at most one part in this many of the time. */
    private static final int LOOK_SHARE = 50;

    private final Capture capture;
    private final CaptureStores stores;
    private final String source;
    private final Connection connection;
    private final Types types;
    private final Floors floors;
    private final TableWatch tables;
    private final BooleanSupplier handover;
    private long nextLook;
    private @Nullable CompletableFuture<Floors.Floor> lastFloor;

    SourceSession(Capture capture, Connection connection, Types types, BooleanSupplier handover) {
        this.handover = handover;
        this.capture = capture;
        this.stores = capture.stores();
        this.source = capture.source();
        this.connection = connection;
        this.types = types;
        this.floors = new Floors(capture.properties().slotOf(source));
        this.tables = new TableWatch(capture);
    }

    /** Returns when the worker stops, or the source is halted, retired or has become another replica's. */
    void run(Worker worker, Position position, long slotLsn, ChangeStream.Proof proof, KeyedHash readIds)
            throws Exception {
        look();
        stores.states().move(source, SourceState.Phase.OPENING, SourceState.Phase.STREAMING);
        var visibility = new Visibility(position.unseenXids());
        boolean drained;
        try (var stream = new ChangeStream(capture, position, floors, visibility, tables, proof);
                var session = new ReplicationSession(new ReplicationSession.Settings(
                        capture.settings().database(),
                        connection.getCatalog(),
                        capture.properties().slotOf(source),
                        capture.properties().publicationOf(source),
                        slotLsn,
                        stream));
                var syncs = new Syncing(capture, connection, floors, visibility, readIds)) {
            try {
                while (!stream.hasStarted() && worker.sleep(BUSY_ROUND)) {
                    session.requireRunning();
                }
                stores.obstacles().remove(source, SourceStates.COMPONENT, Obstacle.Kind.OUTAGE);
                log.info(
                        "Capturing {} of {} from {}",
                        Counts.text(tables.captured().size(), "table"),
                        source,
                        Lsn.format(position.lsn()));
                drained = tend(worker, session, stream, syncs);
            } finally {
                // Frees the threads that wait for Kafka.
                capture.writer().close();
            }
        }
        if (drained) {
            Retirement.finish(source, capture.properties(), stores);
        }
    }

    /** Returns true once a retiring source has drained. */
    private boolean tend(Worker worker, ReplicationSession session, ChangeStream stream, Syncing syncs)
            throws Exception {
        boolean busy = true;
        var allClear = new AllClear(stores.obstacles(), source, SourceStates.COMPONENT);
        while (worker.sleep(busy ? BUSY_ROUND : IDLE_ROUND)
                && !handover.getAsBoolean()
                && !Sources.isHeldBack(stores, source)) {
            session.requireRunning();
            stores.leases().renew(capture.lease());
            long began = System.nanoTime();
            floors.beat(connection);
            Duration writeLatency = Duration.ofNanos(System.nanoTime() - began);
            if (System.nanoTime() - nextLook >= 0) {
                look();
                if (hasDrained(stream)) {
                    return true;
                }
            }
            busy = syncs.tend(tables.captured(), writeLatency, stream.changeCount());
            allClear.give();
        }
        return false;
    }

    private void look() throws SQLException {
        long began = System.nanoTime();
        ServerCheck.requireAsynchronous(source, connection);
        types.forget();
        tables.look(connection);
        long took = Math.min(System.nanoTime() - began, BETWEEN_LOOKS.toNanos() / 10);
        nextLook = System.nanoTime() + Math.max(BETWEEN_LOOKS.toNanos(), LOOK_SHARE * took);
    }

    private boolean hasDrained(ChangeStream stream) throws SQLException {
        if (lastFloor == null && stores.states().of(source).orElseThrow().phase() == SourceState.Phase.RETIRING) {
            lastFloor = floors.mark(connection);
        }
        return lastFloor != null
                && lastFloor.isDone()
                && stream.releasableLsn() > lastFloor.join().version().position();
    }
}
