package io.lazaret.control.operate;

import static java.util.stream.Collectors.joining;

import io.lazaret.control.operate.SourceStatus.Status;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.ForSource;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.delivery.TargetProgress;
import io.lazaret.store.lease.Leases;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.store.schema.AlteredTables;
import io.lazaret.store.schema.SchemaChanges;
import io.lazaret.store.source.Position;
import io.lazaret.store.source.SourceState;
import io.lazaret.store.source.SourceStates;
import io.lazaret.store.source.SourceTable;
import io.lazaret.store.source.SourceTables;
import io.lazaret.store.source.WalUsages;
import io.lazaret.store.sync.TableSync;
import io.lazaret.store.sync.TableSyncs;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** Tells how each source and its tables are doing, from the store alone. */
@Service
@MayBrowse
@Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
public class SourceStatuses {
    private final LazaretProperties properties;
    private final SourceStates states;
    private final SourceTables tables;
    private final TableSyncs syncs;
    private final WalUsages wal;
    private final Obstacles obstacles;
    private final Leases leases;
    private final TargetProgress progress;
    private final SchemaChanges changes;
    private final AlteredTables altered;

    private record Reading(Status status, @Nullable String cause) {}

    SourceStatuses(
            LazaretProperties properties,
            SourceStates states,
            SourceTables tables,
            TableSyncs syncs,
            WalUsages wal,
            Obstacles obstacles,
            Leases leases,
            TargetProgress progress,
            SchemaChanges changes,
            AlteredTables altered) {
        this.changes = changes;
        this.altered = altered;
        this.properties = properties;
        this.states = states;
        this.tables = tables;
        this.syncs = syncs;
        this.wal = wal;
        this.obstacles = obstacles;
        this.leases = leases;
        this.progress = progress;
    }

    @Narrowed(Right.BROWSE)
    public List<SourceStatus> list() {
        return properties.sources().keySet().stream()
                .filter(source -> Actor.current().may(Right.BROWSE, source))
                .sorted()
                .map(this::get)
                .toList();
    }

    @ForSource(Right.BROWSE)
    public SourceStatus get(String source) {
        String slot = properties.slotOf(source);
        Optional<SourceState> state = states.of(source);
        List<Obstacle> present = obstacles.of(source).stream()
                .filter(obstacle -> obstacle.appliesTo(properties.targets().keySet()))
                .toList();
        Optional<Reading> blocked = blocked(source, state, present);
        List<TableSync> open = syncs.open(source);
        List<TableName> incomplete = syncs.leftIncomplete(source);
        Map<TableName, Reading> stopped = stoppedTables(source);
        List<SourceStatus.Table> listed = tables.of(source).stream()
                .map(table -> table(
                        source,
                        table,
                        open,
                        incomplete.contains(table.name()),
                        Optional.ofNullable(stopped.get(table.name()))
                                .or(() -> blocked.map(all -> new Reading(all.status(), null)))))
                .toList();
        Reading reading = blocked.orElseGet(() -> flowing(state, listed));
        return new SourceStatus(
                source,
                reading.status(),
                reading.cause(),
                present.stream().anyMatch(obstacle -> obstacle.component().equals(SourceOperations.COMPONENT)),
                state.map(SourceState::position).map(Position::committedAt).orElse(null),
                wal.of(source).map(usage -> SourceStatus.Wal.of(slot, usage)).orElse(null),
                targets(source),
                listed);
    }

    /** The tables that stand while the rest of their source flows. */
    private Map<TableName, Reading> stoppedTables(String source) {
        var stopped = new HashMap<TableName, Reading>();
        altered.of(source)
                .forEach(table -> stopped.putIfAbsent(table.table(), new Reading(Status.HALTED, table.cause())));
        changes.holding(source)
                .changes()
                .forEach(change -> stopped.putIfAbsent(
                        change.change().after().table(),
                        new Reading(
                                Status.HELD,
                                "Its changes wait for schema change %d: %s."
                                        .formatted(change.id(), change.change().summary()))));
        return stopped;
    }

    private Optional<Reading> blocked(String source, Optional<SourceState> state, List<Obstacle> present) {
        SourceState.Phase phase = state.map(SourceState::phase).orElse(SourceState.Phase.OPENING);
        if (phase == SourceState.Phase.RETIRED) {
            return Optional.of(new Reading(
                    Status.RETIRED,
                    "Its slot is dropped. Take it out of the configuration, or start it again with a full sync."));
        }
        return because(present, Obstacle.Kind.HALT, Status.HALTED)
                .or(() -> because(present, Obstacle.Kind.PAUSE, Status.PAUSED))
                .or(() -> because(present, Obstacle.Kind.OUTAGE, Status.RETRYING))
                .or(() -> because(present, Obstacle.Kind.WAIT, Status.PAUSED))
                .or(() -> present.isEmpty()
                        ? Optional.empty()
                        : Optional.of(new Reading(Status.SYNCING, "A full sync is about to close the gap.")))
                .or(() -> state.isEmpty() || leases.isHeld(SourceStates.leaseOf(source))
                        ? Optional.empty()
                        : Optional.of(new Reading(Status.RETRYING, "No capture service is reading it just now.")))
                .or(() -> phase == SourceState.Phase.RETIRING
                        ? Optional.of(new Reading(Status.RETIRING, "Its last changes are draining."))
                        : Optional.empty());
    }

    private static Optional<Reading> because(List<Obstacle> present, Obstacle.Kind kind, Status status) {
        String causes = present.stream()
                .filter(obstacle -> obstacle.kind() == kind)
                .map(obstacle -> kind == Obstacle.Kind.OUTAGE
                        ? obstacle.component() + ": " + obstacle.cause()
                        : obstacle.cause())
                .collect(joining("\n"));
        return causes.isEmpty() ? Optional.empty() : Optional.of(new Reading(status, causes));
    }

    private static Reading flowing(Optional<SourceState> state, List<SourceStatus.Table> listed) {
        if (state.map(SourceState::position).isEmpty()) {
            return new Reading(
                    Status.SYNCING,
                    "Its slot is being made, which waits for the transactions that are running at the source.");
        }
        if (state.get().phase() == SourceState.Phase.OPENING) {
            return new Reading(Status.SYNCING, "Capture is connecting.");
        }
        for (Status status : List.of(Status.SYNCING, Status.PAUSED)) {
            long count =
                    listed.stream().filter(table -> table.status() == status).count();
            if (count > 0) {
                return new Reading(status, "%d of %d tables are not loaded yet.".formatted(count, listed.size()));
            }
        }
        long stopped = listed.stream()
                .filter(table -> table.status() == Status.HELD || table.status() == Status.HALTED)
                .count();
        if (stopped > 0) {
            return new Reading(
                    Status.LIVE,
                    "%d of %d tables are held back, and the others flow.".formatted(stopped, listed.size()));
        }
        boolean captures = listed.stream().anyMatch(table -> table.status() == Status.LIVE);
        return new Reading(Status.LIVE, captures ? null : "No table is captured. Check its globs with lazaret check.");
    }

    private SourceStatus.Table table(
            String source, SourceTable table, List<TableSync> open, boolean incomplete, Optional<Reading> blocked) {
        List<TableSync> own =
                open.stream().filter(sync -> sync.table().equals(table.name())).toList();
        Reading reading;
        if (table.retired()) {
            reading = new Reading(Status.RETIRED, "It is no longer published. A sync of it starts it again.");
        } else if (table.refusal() != null) {
            reading = new Reading(Status.REFUSED, table.refusal());
        } else if (blocked.isPresent()) {
            reading = blocked.get();
        } else if (own.stream().anyMatch(sync -> sync.paused() && sync.status() != TableSync.Status.SENT)) {
            reading = new Reading(Status.PAUSED, "Its sync is paused. Its changes still flow.");
        } else if (!own.isEmpty() || table.facts() == null) {
            reading = new Reading(Status.SYNCING, null);
        } else if (incomplete) {
            reading = new Reading(
                    Status.PAUSED,
                    "Its sync was cancelled, so the targets may lack rows. Its changes still flow. Sync it again.");
        } else {
            reading = new Reading(Status.LIVE, null);
        }
        return new SourceStatus.Table(
                table.name().id(),
                reading.status(),
                reading.cause(),
                properties.nameInTargets(source, table.name()).id(),
                table.leftOut());
    }

    private List<SourceStatus.Target> targets(String source) {
        Map<String, Instant> through = progress.of(source).stream()
                .collect(Collectors.toMap(TargetProgress.Position::target, TargetProgress.Position::completeThrough));
        return properties.targets().keySet().stream()
                .sorted()
                .map(target -> new SourceStatus.Target(target, through.get(target)))
                .toList();
    }
}
