package io.lazaret.control.overview;

import io.lazaret.core.event.Barrier;
import io.lazaret.core.text.Durations;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.delivery.TargetProgress;
import io.lazaret.store.monitor.Lag;
import io.lazaret.store.monitor.Lags;
import io.lazaret.store.monitor.Processes;
import io.lazaret.store.monitor.Processes.Presence;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.store.position.ValidationProgress;
import io.lazaret.store.source.Position;
import io.lazaret.store.source.SourceState;
import io.lazaret.store.source.SourceStates;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Finds the components that block: those that say so, those that are gone, and those that are silently behind. */
@Component
public class Blockers {
    private final LazaretProperties properties;
    private final Contracts contracts;
    private final Obstacles obstacles;
    private final Processes processes;
    private final Lags lags;
    private final SourceStates states;
    private final ValidationProgress validation;
    private final Clock clock;

    Blockers(
            LazaretProperties properties,
            Contracts contracts,
            Obstacles obstacles,
            Processes processes,
            Lags lags,
            SourceStates states,
            ValidationProgress validation,
            Clock clock) {
        this.properties = properties;
        this.contracts = contracts;
        this.obstacles = obstacles;
        this.processes = processes;
        this.lags = lags;
        this.states = states;
        this.validation = validation;
        this.clock = clock;
    }

    /** Those that concern everything come first. */
    public List<Blocker> find() {
        List<Presence> known = processes.all();
        var found = new ArrayList<Blocker>();
        lostKafka(known).ifPresent(found::add);
        neededServices().forEach(service -> absent(service, known).ifPresent(found::add));
        obstacles.all().stream()
                .filter(this::applies)
                .flatMap(obstacle -> blocker(obstacle).stream())
                .forEach(found::add);
        List<Blocker> behind = lags.current().stream()
                .filter(lag -> lag.exceeds(properties.alerts().staleAfter()))
                .filter(lag -> found.stream().noneMatch(blocker -> explains(blocker, lag)))
                .map(this::firstBehind)
                .distinct()
                .toList();
        found.addAll(behind);
        return found;
    }

    private static Optional<Blocker> lostKafka(List<Presence> known) {
        return known.stream()
                .filter(Presence::running)
                .flatMap(process -> Stream.ofNullable(process.kafkaLostAt())
                        .map(since -> new Blocker(
                                null,
                                "kafka",
                                Blocker.Kind.OUTAGE,
                                "Kafka does not answer the process %s.".formatted(process.instance()),
                                since)))
                .min(Comparator.comparing(Blocker::since));
    }

    private List<String> neededServices() {
        return properties.targets().isEmpty()
                ? List.of("capture", "validation", "replay")
                : List.of("capture", "validation", "sink", "replay");
    }

    /** A service that has never run has been missed since the first process began. */
    private static Optional<Blocker> absent(String service, List<Presence> known) {
        List<Presence> own = known.stream()
                .filter(process -> process.services().contains(service))
                .toList();
        if (own.stream().anyMatch(Presence::running)) {
            return Optional.empty();
        }
        return own.stream()
                .map(Presence::seenAt)
                .max(Comparator.naturalOrder())
                .or(() -> known.stream().map(Presence::startedAt).min(Comparator.naturalOrder()))
                .map(since -> new Blocker(
                        null,
                        service,
                        Blocker.Kind.ABSENT,
                        "No process runs the %s service.".formatted(service),
                        since));
    }

    private boolean applies(Obstacle obstacle) {
        String source = obstacle.source();
        boolean inUse = properties.sources().containsKey(source)
                ? states.of(source)
                        .filter(state -> state.phase() == SourceState.Phase.RETIRED)
                        .isEmpty()
                : properties.streams().containsKey(source)
                        || contracts.current().streams().contains(source);
        return inUse && obstacle.appliesTo(properties.targets().keySet());
    }

    private static Optional<Blocker> blocker(Obstacle obstacle) {
        Blocker.Kind kind = switch (obstacle.kind()) {
            case OUTAGE -> Blocker.Kind.OUTAGE;
            case PAUSE, WAIT -> Blocker.Kind.PAUSE;
            case HALT -> Blocker.Kind.HALT;
            case BRIDGED -> null;
        };
        return Optional.ofNullable(kind)
                .map(found -> new Blocker(
                        obstacle.source(), obstacle.component(), found, obstacle.cause(), obstacle.since()));
    }

    /** One target does not hold up another. */
    private static boolean explains(Blocker blocker, Lag lag) {
        String component = blocker.component();
        return (blocker.source() == null || blocker.source().equals(lag.source()))
                && blocker.holdsUpTargets()
                && (!component.startsWith("sink.") || component.equals(TargetProgress.componentOf(lag.target())));
    }

    private Blocker firstBehind(Lag lag) {
        Instant limit = clock.instant().minus(properties.alerts().staleAfter());
        Optional<Instant> captured =
                states.of(lag.source()).map(SourceState::position).map(Position::committedAt);
        return captured.filter(limit::isAfter)
                .map(through -> behind(lag, SourceStates.COMPONENT, through))
                .or(() -> validation
                        .barrier(lag.source())
                        .map(Barrier::through)
                        .filter(limit::isAfter)
                        .map(through -> behind(lag, ValidationProgress.COMPONENT, through)))
                .orElseGet(() -> behind(lag, TargetProgress.componentOf(lag.target()), lag.completeThrough()));
    }

    private Blocker behind(Lag lag, String component, Instant through) {
        Duration limit = properties.alerts().staleAfter();
        return new Blocker(
                lag.source(),
                component,
                Blocker.Kind.BEHIND,
                "It is the first stage that is more than %s behind the source.".formatted(Durations.text(limit)),
                through.plus(limit));
    }
}
