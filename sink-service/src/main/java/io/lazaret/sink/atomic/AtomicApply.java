package io.lazaret.sink.atomic;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.SourceProperties;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.platform.kafka.TopicHandler;
import io.lazaret.platform.work.Worker;
import io.lazaret.sink.apply.StoreRoute;
import io.lazaret.sink.apply.Target;
import io.lazaret.sink.apply.TargetHandler;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.delivery.TargetProgress;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.stereotype.Component;

/** Puts a stage between a valid topic and a target's tables, for a source that asks for whole transactions. */
@Component
public final class AtomicApply {
    private final OpenHolds openHolds;
    private final Obstacles obstacles;
    private final Alerts alerts;

    AtomicApply(OpenHolds openHolds, Obstacles obstacles, Alerts alerts) {
        this.openHolds = openHolds;
        this.obstacles = obstacles;
        this.alerts = alerts;
    }

    /**
     * The handler of a route's topic. For a source that is not atomic that is the direct one, once whatever an earlier
     * run has staged is published.
     *
     * @param targets opens a new connection each time
     */
    public TopicHandler handler(
            StoreRoute route, Topic topic, Callable<Target> targets, Function<Target, TargetHandler> direct)
            throws Exception {
        SourceProperties source = route.store().properties().sources().get(route.source());
        boolean atomic = source != null && source.atomic();
        Target target = targets.call();
        try {
            if (target instanceof Stage.Owner owner) {
                if (atomic) {
                    return new Stager(owner, route, () -> startPublisher(route, topic, targets, direct));
                }
                publisher(owner, route, topic).publishAll();
            } else if (atomic) {
                throw LazaretException.invalid(
                        "NOT_ATOMIC",
                        "The target %s cannot change several tables in one commit, so the records of %s wait in Kafka. Turn atomic off."
                                .formatted(route.target(), route.source()));
            }
            return direct.apply(target);
        } catch (SQLException | RuntimeException e) {
            target.close();
            throw e;
        }
    }

    private Worker startPublisher(
            StoreRoute route, Topic topic, Callable<Target> targets, Function<Target, TargetHandler> direct) {
        String component = TargetProgress.componentOf(route.target());
        return Worker.start(
                "%s.%s.publisher".formatted(component, route.source()),
                worker -> {
                    var target = (Stage.Owner) targets.call();
                    try (TargetHandler upkeep = direct.apply(target)) {
                        // The publisher alone writes the tables, so it answers for every partition.
                        upkeep.assigned(
                                IntStream.range(0, topic.partitions()).boxed().collect(Collectors.toSet()));
                        publisher(target, route, topic).run(worker, upkeep);
                    }
                },
                cause -> obstacles.put(route.source(), component, Obstacle.Kind.OUTAGE, cause));
    }

    private Publisher publisher(Stage.Owner target, StoreRoute route, Topic topic) {
        return new Publisher(
                target, route, topic, openHolds, new StopNotice(route.source(), route.target(), obstacles, alerts));
    }
}
