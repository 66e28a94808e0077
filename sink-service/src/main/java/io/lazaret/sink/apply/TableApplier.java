package io.lazaret.sink.apply;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Hold;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Mapping;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.platform.config.DeleteMode;
import io.lazaret.store.delivery.Receipt;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies one table's share of a batch. */
final class TableApplier {
    private final Route route;
    private final TargetTransaction transaction;
    private final Effects effects;
    private final TableName name;
    private final List<Arrival> arrivals;
    private final TargetTable table;

    /** Absent where deletes are hard. */
    private final @Nullable PastKeeper keeper;

    TableApplier(Route route, TargetTransaction transaction, Effects effects, TableName name, List<Arrival> arrivals) {
        this(route, transaction, effects, name, arrivals, transaction::table, route.deletes(name));
    }

    TableApplier(
            Route route,
            TargetTransaction transaction,
            Effects effects,
            TableName name,
            List<Arrival> arrivals,
            BiFunction<TableSchema, Boolean, TargetTable> opener,
            DeleteMode deletes) {
        this.route = route;
        this.transaction = transaction;
        this.effects = effects;
        this.name = name;
        this.table = opener.apply(
                route.shape(name, arrivals.get(0).schemaVersion()),
                arrivals.stream().anyMatch(arrival -> arrival.message() instanceof Marker));
        this.arrivals = Lineage.carry(route, name, table.migrated(), arrivals, this::leaveBehind);
        this.keeper = Past.of(deletes)
                .map(past -> new PastKeeper(past, table.past(past)))
                .orElse(null);
    }

    TargetTable table() {
        return table;
    }

    void apply(int partitions) {
        int start = 0;
        while (start < arrivals.size()) {
            Arrival first = arrivals.get(start);
            int end = start + 1;
            if (first.message() instanceof Marker marker) {
                mark(first, marker, partitions);
            } else {
                while (end < arrivals.size() && continuesRun(first, arrivals.get(end))) {
                    end++;
                }
                applyRun(shapeOf(first), arrivals.subList(start, end));
            }
            start = end;
        }
    }

    private static boolean continuesRun(Arrival first, Arrival next) {
        return next.schemaVersion() == first.schemaVersion() && !(next.message() instanceof Marker);
    }

    private TableSchema shapeOf(Arrival arrival) {
        TableSchema shape = table.mapping().of(route.shape(name, arrival.schemaVersion()));
        return keeper == null ? shape : keeper.stored(shape);
    }

    private boolean fit(TableSchema shape, Version at, List<Arrival> run) {
        boolean loaded = table.floor().isAfter(Version.ORIGIN);
        if (loaded && run.stream().noneMatch(TableApplier::bringsShape)) {
            return true;
        }
        table.mapping().clashIn(route.shape(name, shape.version())).ifPresent(column -> {
            throw new Refused(
                    "MAPPING_CLASH",
                    "the source has a new column %s, and the target's mapping gives that name to another; promote a shadow that tells them apart"
                            .formatted(column));
        });
        if (keeper != null) {
            keeper.beforeFitting(run);
        }
        return table.fit(shape, at);
    }

    /** A hold or a TRUNCATE stores no row, and its shape may still wait for a decision. It must not alter a loaded table. */
    private static boolean bringsShape(Arrival arrival) {
        return arrival.message() instanceof Marker marker
                ? marker.kind() != Marker.Kind.TRUNCATED
                : arrival.message() instanceof Change;
    }

    private void mark(Arrival arrival, Marker marker, int partitions) {
        try {
            fit(shapeOf(arrival), marker.floor(), List.of(arrival));
        } catch (Refused refused) {
            // The marker counts all the same. Each row of its shape is refused in turn, and its hold spares it.
        }
        switch (marker.kind()) {
            case SYNC_STARTED -> table.syncStarted(marker);
            case SYNC_ENDED, RESHAPED -> {
                if (table.syncEnded(marker, arrival.partition()) == partitions) {
                    sweep(marker);
                }
            }
            case TRUNCATED -> {
                // The older changes of every partition belong to the table's past, so a floor must not turn them away.
                if (marker.floor().isAfter(table.floor())
                        && (keeper == null || table.syncEnded(marker, arrival.partition()) == partitions)) {
                    sweep(marker);
                }
            }
        }
    }

    private void sweep(Marker marker) {
        if (keeper != null) {
            keeper.beforeSweeping(marker);
        }
        table.sweep(table.mapping().of(route.shape(name, marker.schemaVersion())), marker);
        effects.swept();
    }

    private void applyRun(TableSchema shape, List<Arrival> run) {
        Version newest = run.stream()
                .map(Arrival::version)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        boolean fits;
        try {
            fits = fit(shape, newest, run);
        } catch (Refused refused) {
            refuse(shape, run, refused);
            return;
        }
        if (fits) {
            Bisection.apply(
                    transaction,
                    effects,
                    run,
                    (part, partEffects) -> write(shape, part, partEffects),
                    (arrival, refused) -> refuse(shape, List.of(arrival), refused));
        } else {
            run.forEach(this::leaveBehind);
        }
    }

    private void write(TableSchema shape, List<Arrival> run, Effects runEffects) {
        Version floor = table.floor();
        Version horizon = table.horizon();
        boolean onTrust = keeper == null && table.takesNewRowsOnTrust();
        var byKey = new HashMap<Row, KeyState>(run.size() * 2);
        var states = new ArrayList<KeyState>(run.size());
        var stateOf = new KeyState[run.size()];
        for (int i = 0; i < stateOf.length; i++) {
            stateOf[i] = byKey.computeIfAbsent(keyOf(run.get(i)), key -> {
                var state = new KeyState(key, floor, horizon);
                states.add(state);
                return state;
            });
            stateOf[i].expect(run.get(i), onTrust);
        }
        lookUp(states);
        var applied = new ArrayList<Change>();
        for (int i = 0; i < stateOf.length; i++) {
            Arrival arrival = run.get(i);
            if (arrival.message() instanceof Change change) {
                Outcome outcome = stateOf[i].take(change, arrival.fresh());
                runEffects.count(change, arrival.replay(), outcome);
                if (keeper != null && outcome == Outcome.APPLIED) {
                    applied.add(change);
                }
            } else {
                stateOf[i].take((Hold) arrival.message());
            }
        }
        var write = new TableWrite();
        states.forEach(state -> state.conclude(name, route, write, runEffects));
        if (!table.mapping().equals(Mapping.NONE)) {
            UnaryOperator<Row> stored = table.mapping().rowsOf(route.shape(name, shape.version()));
            Stream.of(applied, write.inserts(), write.upserts())
                    .forEach(changes -> changes.replaceAll(change ->
                            change.after() == null ? change : change.withAfter(stored.apply(change.after()))));
        }
        if (keeper != null) {
            keeper.keep(shape, applied, write);
        }
        table.write(shape, write);
    }

    private void lookUp(List<KeyState> states) {
        Map<Row, Version> rows = table.rows(keys(states, KeyState::needsRow));
        Map<Row, Version> deletions = table.deletions(keys(states, KeyState::needsDeletion));
        Map<Row, List<Version>> holds = table.holds(keys(states, state -> true));
        for (KeyState state : states) {
            Row key = state.key();
            state.found(rows.get(key), deletions.get(key), holds.getOrDefault(key, List.of()));
        }
    }

    private static List<Row> keys(List<KeyState> states, Predicate<KeyState> wanted) {
        return states.stream().filter(wanted).map(KeyState::key).toList();
    }

    private static Row keyOf(Arrival arrival) {
        return arrival.message() instanceof Change change ? change.key() : ((Hold) arrival.message()).key();
    }

    /** A refused change leaves a hold, like one that validation withheld. */
    private void refuse(TableSchema shape, List<Arrival> run, Refused refused) {
        var holds = new ArrayList<Arrival>();
        for (Arrival arrival : run) {
            if (arrival.message() instanceof Change change) {
                effects.refusal(refused.of(change));
                effects.count(
                        change,
                        arrival.replay(),
                        Arrival.isRedelivery(change, arrival.fresh()) ? Outcome.DUPLICATE : Outcome.REFUSED);
                holds.add(arrival.withheld());
            } else {
                holds.add(arrival);
            }
        }
        // A key that the target cannot even spell has no row there, so it needs no hold.
        Bisection.apply(
                transaction,
                effects,
                holds,
                (part, partEffects) -> write(shape, part, partEffects),
                (hold, again) -> {});
    }

    /** The record names its row by a key that the table no longer has. The sync after the change of key brings the row. */
    private void leaveBehind(Arrival arrival) {
        if (arrival.message() instanceof Change change) {
            effects.count(
                    change,
                    arrival.replay(),
                    Arrival.isRedelivery(change, arrival.fresh()) ? Outcome.DUPLICATE : Outcome.SUPERSEDED);
        }
        if (arrival.message() instanceof Hold || arrival.version().revision() > 0) {
            byte[] keyHash = route.keyHash(name, keyOf(arrival));
            Version beyondRepair = arrival.version().withRevision(Integer.MAX_VALUE);
            effects.receipt(new Receipt(route.target(), route.source(), name, keyHash, beyondRepair, true));
        }
    }
}
