package io.lazaret.sink.reconcile;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Barrier;
import io.lazaret.core.text.Durations;
import io.lazaret.core.version.Lsn;
import io.lazaret.core.version.Version;
import io.lazaret.sink.reconcile.compare.Pulse;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.position.ValidationProgress;
import io.lazaret.store.reconcile.Leg;
import io.lazaret.store.source.Position;
import io.lazaret.store.source.SourceState;
import io.lazaret.store.source.SourceStates;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Follows a position in the source's log through capture, validation and a target. Each of them halts at a gap, so a
 * stage that has passed the position without a halt has everything before it.
 */
record Continuity(String source, Ends ends, ReconcileStores stores, Pulse pulse) {
    private record Stage(String component, String name, long lsn) {}

    /** Waits until every target has all that the source has committed by now. */
    List<Leg> prove() {
        long lsn = ends.source().logPosition();
        ends.targetNames().forEach(target -> await(target, lsn));
        var legs = new LinkedHashMap<String, Long>(Map.of("source commit", lsn));
        ends.targetNames().forEach(target -> stages(target).forEach(stage -> legs.put(stage.name(), stage.lsn())));
        // A source that was put back to an earlier state would make every wait for it end at once.
        long logEnd = ends.source().logPosition();
        legs.forEach((stage, reached) -> {
            if (reached > logEnd) {
                throw broken(
                        "The position of the %s, %s, lies beyond the end of the source's log, %s. The source may have been restored."
                                .formatted(stage, Lsn.format(reached), Lsn.format(logEnd)));
            }
        });
        return legs.entrySet().stream()
                .map(leg -> new Leg(leg.getKey(), Lsn.format(leg.getValue())))
                .toList();
    }

    /** Also waits until queries at the source see what the target has, which a commit that awaits a standby delays. */
    void catchUp(String target) {
        await(target, ends.source().logPosition());
        var unseen = new HashSet<>(unseenXids());
        Optional<Integer> stuck = pulse.outlast(() -> {
            unseen.retainAll(unseenXids());
            return unseen.isEmpty() ? Optional.empty() : Optional.of(unseen.size());
        });
        if (stuck.isPresent()) {
            throw broken(
                    "The source has commits that its own queries do not see yet. They may be waiting for a standby.");
        }
    }

    private List<Integer> unseenXids() {
        return position().map(Position::unseenXids).orElse(List.of());
    }

    private void await(String target, long lsn) {
        pulse.outlast(() -> behind(target, lsn)).ifPresent(stage -> {
            throw stalled(stage, target);
        });
    }

    /** The first stage that has not passed the position. */
    private Optional<Stage> behind(String target, long lsn) {
        for (Obstacle obstacle : obstacles(target)) {
            if (Set.of(Obstacle.Kind.HALT, Obstacle.Kind.PAUSE, Obstacle.Kind.WAIT)
                    .contains(obstacle.kind())) {
                String state = obstacle.kind() == Obstacle.Kind.HALT ? "halted" : "paused";
                throw broken("%s is %s, so %s cannot catch up with it: %s"
                        .formatted(source, state, target, obstacle.cause()));
            }
        }
        return stages(target).stream().filter(stage -> stage.lsn() < lsn).findFirst();
    }

    private List<Stage> stages(String target) {
        Optional<Position> captured = position();
        int epoch = captured.map(Position::epoch).orElse(0);
        return List.of(
                new Stage(
                        SourceStates.COMPONENT,
                        "raw topic",
                        captured.map(Position::lsn).orElse(0L)),
                new Stage(
                        ValidationProgress.COMPONENT,
                        "valid topic",
                        lsnIn(epoch, stores.validation().barrier(source).map(Barrier::version))),
                new Stage(
                        sinkOf(target),
                        "target " + target,
                        lsnIn(epoch, ends.target(target).completeThrough())));
    }

    boolean hasArrived(String target, long lsn) {
        return behind(target, lsn).isEmpty();
    }

    private Optional<Position> position() {
        Optional<SourceState> state = stores.states().of(source);
        if (state.isPresent() && state.get().phase() == SourceState.Phase.RETIRED) {
            throw broken("%s is retired, so its targets no longer follow it.".formatted(source));
        }
        return state.map(SourceState::position);
    }

    /** A position in another history of the log says nothing of this one. */
    private static long lsnIn(int epoch, Optional<Version> barrier) {
        return barrier.filter(version -> version.epoch() == epoch)
                .map(Version::position)
                .orElse(0L);
    }

    private List<Obstacle> obstacles(String target) {
        return stores.obstacles().of(source).stream()
                .filter(obstacle -> !obstacle.component().startsWith(sinkOf(""))
                        || obstacle.component().equals(sinkOf(target)))
                .toList();
    }

    private static String sinkOf(String target) {
        return "sink." + target;
    }

    private LazaretException stalled(Stage stage, String target) {
        String why = obstacles(target).stream()
                .filter(obstacle -> obstacle.component().equals(stage.component()))
                .map(Obstacle::cause)
                .findFirst()
                .orElse("is %s running?".formatted(stage.component()));
        return broken("The %s of %s has stood at %s for %s (%s)."
                .formatted(stage.name(), source, Lsn.format(stage.lsn()), Durations.text(pulse.patience()), why));
    }

    private static LazaretException broken(String cause) {
        return LazaretException.conflict("NO_CONTINUITY", cause);
    }
}
