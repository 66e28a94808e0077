package io.lazaret.sink.atomic;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.lazaret.core.event.Hold;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.platform.work.Worker;
import io.lazaret.sink.apply.BatchApplier;
import io.lazaret.sink.apply.StoreRoute;
import io.lazaret.sink.apply.TargetHandler;
import io.lazaret.sink.atomic.OpenHolds.Blocker;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Moves whole source transactions from a target's stage into its tables.
 *
 * <p>It applies all that is due by some commit that every partition has passed, in one transaction. If that leaves a
 * hold whose record is still open, it rolls back and tries again up to the transaction before. So the tables only ever
 * show the source as it was after some commit, and the ordinary rules alone say what releases a hold.
 */
final class Publisher {
    private static final Duration POLL = Duration.ofMillis(100);

    /** A backlog is published in steps of about this many parcels. */
    private static final int STEP = 64;

    /** A mended target or a migration may end a stop without a word on the topic. */
    private static final Duration RETRY_AT_LEAST_AFTER = Duration.ofSeconds(30);

    /** Such tries take at most one part in this many of the time. */
    private static final int RETRY_SHARE = 20;

    private final Stage stage;
    private final StoreRoute route;
    private final Topic topic;
    private final BatchApplier applier;
    private final OpenHolds openHolds;
    private final StopNotice notice;
    private final Set<Hold> stagedRefusals = new HashSet<>();
    private @Nullable Stop stop;
    private long retryAtNanos;

    Publisher(Stage.Owner target, StoreRoute route, Topic topic, OpenHolds openHolds, StopNotice notice) {
        this.stage = target.stage();
        this.route = route;
        this.topic = topic;
        this.applier = new BatchApplier(route, target);
        this.openHolds = openHolds;
        this.notice = notice;
    }

    /** Publishes until the worker stops. {@code upkeep} has the same target, and is given its turn between commits. */
    void run(Worker worker, TargetHandler upkeep) throws SQLException {
        while (!worker.isStopping()) {
            upkeep.idle();
            boolean published = publishSome(worker);
            if (stop != null) {
                notice.stopped(stop.oldest());
            } else if (published) {
                notice.flowing();
            }
            if (published) {
                upkeep.committedElsewhere();
            } else {
                worker.sleep(POLL);
            }
        }
    }

    /** For a source that is no longer atomic: nothing in the stage has to wait any more. */
    void publishAll() throws SQLException {
        if (stage.endOfEarliest(1).isPresent()) {
            notice.flowing();
            new Publication(stage, applier, topic).apply(Commit.LAST, () -> false);
        }
        stage.commit();
    }

    private boolean publishSome(Worker worker) throws SQLException {
        Commit complete = complete();
        Commit step = stage.endOfEarliest(STEP).orElse(Commit.FIRST).min(complete);
        Stop current = stop;
        Optional<Commit> further = current == null ? Optional.of(step) : wayPast(current, step, complete);
        // While it is stopped, repairs of older holds still go through.
        Commit through = further.orElseGet(
                () -> requireNonNull(current).oldest().commit().previous());
        Map<Integer, Long> ids = stage.lastIds(topic.partitions());
        boolean due = !stage.dueBy(through).isEmpty();
        stage.commit();
        if (!due) {
            return false;
        }

        long began = System.nanoTime();
        var blockers = new ArrayList<Blocker>();
        for (Optional<Blocker> blocker = attempt(worker, through);
                blocker.isPresent();
                blocker = attempt(worker, blocker.get().commit().previous())) {
            blockers.add(blocker.get());
        }
        if (!blockers.isEmpty()) {
            stop = new Stop(blockers, through, ids);
            long now = System.nanoTime();
            retryAtNanos = now + Math.max(RETRY_AT_LEAST_AFTER.toNanos(), RETRY_SHARE * (now - began));
        } else if (further.isPresent()) {
            stop = null;
            stagedRefusals.clear();
        }
        return !worker.isStopping();
    }

    /** The last commit whose barrier every partition has brought. */
    private Commit complete() {
        Map<Integer, Stage.Reach> reaches = stage.reaches();
        return IntStream.range(0, topic.partitions())
                .mapToObj(partition ->
                        reaches.getOrDefault(partition, Stage.Reach.NOTHING).barrier())
                .reduce(Commit.LAST, Commit::min);
    }

    /** How far the next try must reach, once there is a reason for one. */
    private Optional<Commit> wayPast(Stop current, Commit step, Commit complete) {
        Commit again = step.max(current.triedThrough());
        if (!current.stillStands(hold -> firstBlocker(List.of(hold))) || System.nanoTime() - retryAtNanos >= 0) {
            return Optional.of(again);
        }
        return current.lookForRelease(stage, topic.partitions())
                .filter(release -> !release.isAfter(complete))
                .map(again::max);
    }

    private Optional<Blocker> firstBlocker(List<Stage.StandingHold> holds) {
        return openHolds.firstOf(route.source(), route.target(), holds);
    }

    /** Commits, unless it gives the first hold that is in the way. */
    private Optional<Blocker> attempt(Worker worker, Commit through) throws SQLException {
        var publication = new Publication(stage, applier, topic);
        boolean whole = publication.apply(through, worker::isStopping);
        Optional<Blocker> blocker =
                whole && publication.mayHaveLeftHolds() ? stage.searchNewHolds(this::firstBlocker) : Optional.empty();
        if (!whole || blocker.isPresent()) {
            stage.rollBack();
            stageHolds(publication.refused());
            stage.commit();
        } else {
            publication.commit();
        }
        return blocker;
    }

    /** A refused change is in quarantine by now. Only its hold gets it a receipt if a later try passes over it. */
    private void stageHolds(Map<Hold, Integer> refused) {
        refused.entrySet().stream()
                .filter(hold -> stagedRefusals.add(hold.getKey()))
                .collect(groupingBy(
                        Map.Entry::getValue,
                        mapping(
                                hold -> new Parcel.Item(
                                        Commit.of(hold.getKey().version()), null, Wire.encode(hold.getKey())),
                                toList())))
                .forEach((partition, items) -> stage.add(Parcel.pack(partition, items)));
    }
}
