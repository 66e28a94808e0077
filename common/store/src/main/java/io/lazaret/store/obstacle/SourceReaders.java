package io.lazaret.store.obstacle;

import io.lazaret.platform.archive.UnreadableSegment;
import io.lazaret.platform.kafka.GapException;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.platform.kafka.TopicHandler;
import io.lazaret.platform.kafka.TopicReader;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.archive.CatchUp;
import io.lazaret.store.archive.Offsets;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Keeps a reader of a source's topic going, and shows its outages and gaps in the source's status. */
@Component
public final class SourceReaders {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    /** By source and component: the readers that have not yet read, halted or failed. */
    private final Map<String, Set<String>> starting = new ConcurrentHashMap<>();

    private final Topics topics;
    private final Obstacles obstacles;
    private final Alerts alerts;
    private final MeterRegistry meters;
    private final CatchUp catchUp;

    public interface HandlerFactory {
        /** The handler keeps its offsets under the name {@code reader}. */
        TopicHandler open(Topic topic, String reader) throws Exception;
    }

    SourceReaders(Topics topics, Obstacles obstacles, Alerts alerts, CatchUp catchUp, MeterRegistry meters) {
        this.meters = meters;
        this.catchUp = catchUp;
        this.topics = topics;
        this.obstacles = obstacles;
        this.alerts = alerts;
    }

    /** Every attempt gets a new handler, so a failure leaves no state behind. */
    public Worker start(String source, String component, Function<String, Topic> topicOf, HandlerFactory handlers) {
        starting(source).add(component);
        Counter failures = Counter.builder("lazaret.reader.failures")
                .description(
                        "Attempts of a topic's reader that failed and were begun again, such as a target's failed writes")
                .tags("source", source, "component", component)
                .register(meters);
        return Worker.start(
                component + "." + source,
                worker -> {
                    try {
                        read(worker, source, component, topicOf, handlers);
                    } finally {
                        starting(source).remove(component);
                    }
                },
                cause -> {
                    failures.increment();
                    obstacles.put(source, component, Obstacle.Kind.OUTAGE, cause);
                });
    }

    /** Waits briefly for this process's readers of a source, so that a backlog flows through from its first change. */
    public void awaitReading(Worker worker, String source) {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        while (!starting(source).isEmpty() && deadline - System.nanoTime() > 0 && !worker.isStopping()) {
            worker.sleep(Duration.ofMillis(20));
        }
    }

    private Set<String> starting(String source) {
        return starting.computeIfAbsent(source, name -> ConcurrentHashMap.newKeySet());
    }

    private void read(
            Worker worker, String source, String component, Function<String, Topic> topicOf, HandlerFactory handlers)
            throws Exception {
        if (obstacles.has(source, component, Obstacle.Kind.HALT)) {
            worker.sleep(Duration.ofSeconds(1));
            return;
        }
        Topic topic = topicOf.apply(source);
        String name = component + "." + source;
        String gapAlert = "TOPIC_GAP:" + component;
        var recovered = new AtomicBoolean();
        var allClear = new AllClear(obstacles, source, component);
        try (TopicHandler handler = handlers.open(topic, name);
                TopicReader reader = topics.reader(topic, name)) {
            if (obstacles.has(source, component, Obstacle.Kind.BRIDGED)) {
                reader.bridgeGap(handler);
                obstacles.remove(source, component, Obstacle.Kind.BRIDGED);
                alerts.clear(source, gapAlert);
            }
            Optional<Offsets> before = catchUp.placeOf(source, component);
            try {
                reader.read(worker, handler, () -> {
                    if (!recovered.getAndSet(true)) {
                        starting(source).remove(component);
                        obstacles.remove(source, component, Obstacle.Kind.OUTAGE);
                    }
                    allClear.give();
                });
            } catch (GapException gap) {
                if (catchUp.feed(worker, source, component, topic, handler)) {
                    alerts.clear(source, gapAlert);
                } else if (catchUp.placeOf(source, component).equals(before)) {
                    // Had the offsets moved, another replica might just have closed the gap.
                    throw gap;
                }
            }
        } catch (GapException | UnreadableSegment gap) {
            obstacles.put(source, component, Obstacle.Kind.HALT, gap.getMessage());
            alerts.raise(source, gapAlert, gap.getMessage());
        }
    }
}
