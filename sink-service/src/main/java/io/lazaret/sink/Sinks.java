package io.lazaret.sink;

import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.TargetProperties;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.platform.pg.StalledSessions;
import io.lazaret.platform.work.BackgroundWork;
import io.lazaret.platform.work.Worker;
import io.lazaret.sink.apply.SinkStores;
import io.lazaret.sink.apply.StoreRoute;
import io.lazaret.sink.apply.Target;
import io.lazaret.sink.apply.TargetHandler;
import io.lazaret.sink.atomic.AtomicApply;
import io.lazaret.sink.iceberg.Lakes;
import io.lazaret.sink.postgres.PostgresTarget;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.delivery.TargetProgress;
import io.lazaret.store.obstacle.SourceReaders;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/** Keeps a reader going from every source and stream to every target, so that one that is stuck holds up no other. */
@Component
final class Sinks extends BackgroundWork {
    private final LazaretProperties properties;
    private final Contracts contracts;
    private final SourceReaders readers;
    private final Topics topics;
    private final SinkStores store;
    private final Alerts alerts;
    private final AtomicApply atomic;
    private final Clock clock;
    private final Lakes lakes;
    private final Map<String, List<Worker>> sinks = new ConcurrentHashMap<>();
    private final List<Worker> lockWatches = new ArrayList<>();

    Sinks(
            Contracts contracts,
            SourceReaders readers,
            Topics topics,
            SinkStores store,
            Alerts alerts,
            AtomicApply atomic,
            Clock clock,
            Lakes lakes) {
        this.lakes = lakes;
        this.properties = store.properties();
        this.contracts = contracts;
        this.readers = readers;
        this.topics = topics;
        this.store = store;
        this.alerts = alerts;
        this.atomic = atomic;
        this.clock = clock;
    }

    @Override
    protected List<Worker> startWorkers() {

        properties.targets().forEach((name, target) -> {
            if (target.iceberg() == null) {
                lockWatches.add(Worker.start(
                        "sink." + name + ".locks", worker -> StalledSessions.watch(worker, target.database())));
            }
        });
        return List.of(Worker.start("sink", this::startMissing));
    }

    /** A stream may appear with its contract at any time. */
    private void startMissing(Worker worker) {
        properties
                .sourcesAndStreams(contracts.current())
                .forEach(source -> sinks.computeIfAbsent(source, this::startSinks));
        worker.sleep(Duration.ofSeconds(1));
    }

    private List<Worker> startSinks(String source) {
        return properties.targets().entrySet().stream()
                .map(target -> startSink(new StoreRoute(source, target.getKey(), store), target.getValue()))
                .toList();
    }

    private Worker startSink(StoreRoute route, TargetProperties settings) {
        return readers.start(
                route.source(),
                TargetProgress.componentOf(route.target()),
                topics::valid,
                (topic, reader) -> atomic.handler(
                        route,
                        topic,
                        () -> open(route, settings),
                        target -> new TargetHandler(target, route, topic.partitions(), clock)));
    }

    private Target open(StoreRoute route, TargetProperties settings) throws SQLException {
        Consumer<String> onLoss = loss -> alerts.raise(route.source(), "TABLE_DROPPED:" + route.target(), loss);
        return settings.iceberg() != null
                ? lakes.open(route, onLoss)
                : PostgresTarget.open(
                        settings.database(), route, table -> properties.nameInTargets(route.source(), table), onLoss);
    }

    @Override
    protected void windUp() {
        Worker.closeAll(sinks.values().stream().flatMap(List::stream).toList());
        sinks.clear();
        Worker.closeAll(lockWatches);
        lockWatches.clear();
    }
}
