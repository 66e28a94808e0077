package io.lazaret.capture.source;

import com.google.common.base.Throwables;
import io.lazaret.capture.catalog.TableChooser;
import io.lazaret.capture.catalog.Types;
import io.lazaret.capture.check.ServerCheck;
import io.lazaret.capture.context.Capture;
import io.lazaret.capture.context.CaptureStores;
import io.lazaret.capture.context.Discontinuity;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.crypto.KeyedHash;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.platform.kafka.TopicWriter;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.platform.pg.Slot;
import io.lazaret.platform.pg.Sql;
import io.lazaret.platform.work.BackgroundWork;
import io.lazaret.platform.work.Failures;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.lease.Lease;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.SourceReaders;
import io.lazaret.store.source.Position;
import io.lazaret.store.source.SourceState;
import io.lazaret.store.source.SourceStates;
import java.sql.Connection;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.springframework.stereotype.Component;

/** Captures this replica's share of the sources, each under its lease and apart from the others. */
@Component
final class Sources extends BackgroundWork {
    private static final Duration RECHECK = Duration.ofSeconds(1);
    private static final String ORPHAN_ALERT = "SLOT_ORPHANED";

    private final LazaretProperties properties;
    private final CaptureStores stores;
    private final Topics topics;
    private final SourceReaders readers;
    private final Placement placement;
    private final KeyedHash readIds;
    private final Clock clock;

    Sources(
            LazaretProperties properties,
            CaptureStores stores,
            Topics topics,
            SourceReaders readers,
            Placement placement,
            Keyring keyring,
            Clock clock) {
        this.readers = readers;
        this.placement = placement;
        this.properties = properties;
        this.stores = stores;
        this.topics = topics;
        this.readIds = keyring.hash("read event id");
        this.clock = clock;
    }

    @Override
    protected List<Worker> startWorkers() {
        alertOfOrphans();
        var workers = new ArrayList<Worker>();
        workers.add(Worker.start("capture", placement::attend));
        for (String source : properties.sources().keySet()) {
            workers.add(Worker.start(
                    "capture." + source,
                    worker -> capture(worker, source),
                    cause -> stores.obstacles().put(source, SourceStates.COMPONENT, Obstacle.Kind.OUTAGE, cause)));
            workers.add(Worker.start("wal." + source, new WalWatch(source, properties, stores, clock)));
        }
        return workers;
    }

    private void alertOfOrphans() {
        for (SourceState state : stores.states().all()) {
            if (properties.sources().containsKey(state.source()) || state.phase() == SourceState.Phase.RETIRED) {
                stores.alerts().clear(state.source(), ORPHAN_ALERT);
            } else {
                stores.alerts().raise(state.source(), ORPHAN_ALERT, """
                        The source is no longer configured, and its slot %s keeps WAL without a limit. Put the source back and \
                        retire it, or run there: select pg_drop_replication_slot('%s');""".formatted(state.slot(), state.slot()));
            }
        }
    }

    static boolean isHeldBack(CaptureStores stores, String source) {
        return stores.obstacles().of(source).stream()
                .anyMatch(obstacle -> obstacle.component().equals(SourceStates.COMPONENT)
                        && obstacle.kind() != Obstacle.Kind.OUTAGE
                        && obstacle.kind() != Obstacle.Kind.PAUSE);
    }

    private void capture(Worker worker, String source) throws Exception {
        placement.awaitReplicas(worker);
        boolean halted = stores.obstacles().has(source, SourceStates.COMPONENT, Obstacle.Kind.HALT);
        SourceState.Phase phase =
                stores.states().of(source).map(SourceState::phase).orElse(SourceState.Phase.OPENING);
        if (halted && phase == SourceState.Phase.RETIRING) {
            Retirement.finish(source, properties, stores);
        }
        boolean resting = halted || phase == SourceState.Phase.RETIRED;
        BooleanSupplier handover = placement.watchForHandover(source);
        Optional<Lease> lease = resting || !placement.shouldTake(source)
                ? Optional.empty()
                : stores.leases().acquire(SourceStates.leaseOf(source));
        if (lease.isEmpty()) {
            worker.sleep(RECHECK);
            return;
        }
        try {
            connect(worker, source, lease.get(), handover);
        } catch (Discontinuity | ExecutionException failure) {
            Throwable gap = Throwables.getCausalChain(failure).stream()
                    .filter(Discontinuity.class::isInstance)
                    .findFirst()
                    .orElse(null);
            if (gap == null) {
                throw failure;
            }
            stores.halts().halt(source, Failures.describe(gap));
        } finally {
            stores.leases().release(lease.get());
        }
    }

    private void connect(Worker worker, String source, Lease lease, BooleanSupplier handover) throws Exception {
        stores.states().move(source, SourceState.Phase.STREAMING, SourceState.Phase.OPENING);
        // Before the slot is made: while Kafka is away, a slot would only pile up WAL.
        Topic topic = topics.raw(source);
        readers.awaitReading(worker, source);
        try (Connection connection = ServerCheck.connectReady(properties, source);
                TopicWriter writer = topics.writer(topic)) {
            Sql.execute(connection, "set synchronous_commit = local; set jit = off");
            var continuity = new Continuity(properties, source);
            Position stored = new Opening(source, properties, stores, lease, continuity).open(connection);
            long slotLsn = continuity.prove(connection, stored);
            // The lease is this replica's, so whoever still streams from the slot is frozen or cut off.
            new Slot(connection, properties.slotOf(source)).endReading();
            // Only now, because making a slot waits on the locks of running transactions.
            Sql.execute(connection, "set lock_timeout = '1500ms'");
            var types = new Types();
            var capture = new Capture(
                    source,
                    properties,
                    stores,
                    lease,
                    stored.epoch(),
                    new TableChooser(properties.source(source), types),
                    writer,
                    clock);
            new SourceSession(capture, connection, types, handover)
                    .run(
                            worker,
                            stored.in(continuity.history(connection)),
                            slotLsn,
                            held -> continuity.prove(held, stored),
                            readIds);
        }
    }
}
