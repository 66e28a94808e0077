package io.lazaret.sink.apply;

import io.lazaret.core.erasure.Erased;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Barrier;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Hold;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.platform.kafka.ReplayMark;
import io.lazaret.platform.kafka.TopicBatch;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Applies batches of one valid topic to one target. Applying is idempotent, and the order across keys is free. */
public final class BatchApplier {
    private final Route route;
    private final Target target;
    private final Map<TableName, Boolean> carried = new HashMap<>();

    public BatchApplier(Route route, Target target) {
        this.route = route;
        this.target = target;
    }

    /**
     * Commits the batch with its offsets.
     *
     * @param messages its entries, decoded
     * @return whether there is now a receipt or a finished sync to report
     */
    public boolean apply(TopicBatch batch, List<Message> messages) throws SQLException {
        TargetTransaction transaction = target.begin(batch);
        Effects effects = write(transaction, batch, messages);
        transaction.commit();
        effects.committed(route);
        return effects.isAwaited();
    }

    /** What the target refused of a batch, and what is to be run once the batch has committed. */
    public record Part(List<Refusal> refusals, Runnable afterCommit) {}

    /** Applies the batch within a larger transaction, which the caller ends. */
    public Part applyPart(TopicBatch batch, List<Message> messages) throws SQLException {
        Effects effects = write(target.begin(batch), batch, messages);
        return new Part(effects.refusals(), () -> effects.committed(route));
    }

    private Effects write(TargetTransaction transaction, TopicBatch batch, List<Message> messages) {
        var effects = new Effects();
        var sorter = new Sorter(transaction.marks(), effects);
        for (int i = 0; i < messages.size(); i++) {
            TopicBatch.Entry entry = batch.entries().get(i);
            sorter.add(messages.get(i), entry.partition(), ReplayMark.in(entry.headers()));
        }

        // In one order, so that replicas cannot deadlock.
        new TreeMap<>(sorter.tables).forEach((table, arrivals) -> {
            var shadow = new ShadowApplier(route, transaction, table);
            var live = new TableApplier(
                    route, transaction, effects, table, sorter.feedsShadow ? shadow.forLiveTable(arrivals) : arrivals);
            live.apply(batch.topic().partitions());
            shadow.apply(live.table(), arrivals, batch.topic().partitions());
        });
        if (!sorter.events.isEmpty()) {
            new FactApplier(route, transaction, effects, sorter.events).apply();
        }
        sorter.moved.forEach((partition, position) ->
                transaction.mark(partition, new PartitionMark(position.highest, position.barrier)));
        effects.write(transaction, route);
        return effects;
    }

    private boolean isAddressed(@Nullable String onlyTarget) {
        return onlyTarget == null || onlyTarget.equals(route.target());
    }

    private static final class Position {
        private Version highest = Version.ORIGIN;
        private @Nullable Barrier barrier;

        /** Says whether the version is a new high. */
        boolean pass(Version version) {
            boolean fresh = version.isAfter(highest);
            if (fresh) {
                highest = version;
            }
            return fresh;
        }

        void pass(Barrier next) {
            pass(next.version());
            if (barrier == null || PartitionMark.BARRIER_ORDER.compare(next, barrier) > 0) {
                barrier = next;
            }
        }
    }

    /** Deals a batch out to its tables, and follows each partition's highest version and barrier. An erasure supersedes what it covers. */
    private final class Sorter {
        private final Map<Integer, PartitionMark> stored;
        private final Effects effects;
        private final Erased erased = route.erased();
        private final Map<Integer, Position> moved = new HashMap<>();
        private final Map<TableName, List<Arrival>> tables = new HashMap<>();
        private final List<FactApplier.Delivery> events = new ArrayList<>();
        private boolean feedsShadow;

        Sorter(Map<Integer, PartitionMark> stored, Effects effects) {
            this.effects = effects;
            this.stored = stored;
        }

        void add(Message message, int partition, @Nullable ReplayMark replay) {
            if (message instanceof Change change) {
                boolean forShadow = change.onlyTarget() != null && ShadowApplier.isForShadow(route, change);
                feedsShadow |= forShadow;
                if (forShadow || isAddressed(change.onlyTarget())) {
                    add(change, partition, change.table(), change.schemaVersion(), change.version(), replay);
                }
            } else if (message instanceof Event event) {
                if (isAddressed(event.onlyTarget()) && erased.covers(event)) {
                    effects.count(event, replay, Outcome.SUPERSEDED);
                } else if (isAddressed(event.onlyTarget())) {
                    events.add(new FactApplier.Delivery(event, partition, replay));
                }
            } else if (message instanceof Hold hold) {
                add(hold, partition, hold.table(), hold.schemaVersion(), hold.version(), replay);
            } else if (message instanceof Marker marker) {
                add(marker, partition, marker.table(), marker.schemaVersion(), marker.floor(), replay);
            } else if (message instanceof Barrier barrier) {
                positionOf(partition).pass(barrier);
            } else {
                throw LazaretException.invalid(
                        "UNVALIDATED_RECORD",
                        "The valid topic of %s has a record that did not pass validation. Nothing was skipped. Only Lazaret may write to its topics."
                                .formatted(route.source()));
            }
        }

        private void add(
                Message message,
                int partition,
                TableName table,
                int schemaVersion,
                Version version,
                @Nullable ReplayMark replay) {
            if (carried.computeIfAbsent(table, route::carries)) {
                boolean fresh = positionOf(partition).pass(version);
                if (!erased.covers(message)) {
                    tables.computeIfAbsent(table, unused -> new ArrayList<>())
                            .add(new Arrival(message, partition, schemaVersion, version, fresh, replay));
                } else if (message instanceof Change change) {
                    effects.count(
                            change,
                            replay,
                            Arrival.isRedelivery(change, fresh) ? Outcome.DUPLICATE : Outcome.SUPERSEDED);
                }
            }
        }

        private Position positionOf(int partition) {
            return moved.computeIfAbsent(partition, this::load);
        }

        private Position load(int partition) {
            var position = new Position();
            PartitionMark mark = stored.get(partition);
            if (mark != null) {
                position.highest = mark.highest();
                position.barrier = mark.barrier();
            }
            return position;
        }
    }
}
