package io.lazaret.replay.archive;

import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.work.BackgroundWork;
import io.lazaret.platform.work.Precedence;
import io.lazaret.platform.work.Worker;
import io.lazaret.replay.retention.Retention;
import io.lazaret.store.archive.Extents;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.SourceReaders;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Keeps an archiver going for every source and stream, a worker for the oldest replays, and the retention. */
@Component
final class ArchiveService extends BackgroundWork {
    private static final int REPLAYS_AT_ONCE = 4;

    private final ArchiveStores stores;
    private final SourceReaders readers;
    private final Contracts contracts;
    private final Resender resender;
    private final Retention retention;
    private final Map<String, Optional<Worker>> archivers = new ConcurrentHashMap<>();
    private final Map<Long, Worker> replays = new ConcurrentHashMap<>();

    ArchiveService(
            ArchiveStores stores, SourceReaders readers, Contracts contracts, Resender resender, Retention retention) {
        this.stores = stores;
        this.readers = readers;
        this.contracts = contracts;
        this.resender = resender;
        this.retention = retention;
    }

    @Override
    protected List<Worker> startWorkers() {
        return List.of(
                Worker.start("archive", worker -> {
                    startArchivers();
                    startReplays();
                    worker.sleep(Duration.ofSeconds(1));
                }),
                Worker.start("retention", worker -> {
                    if (!retention.enforce(stores.clock().instant())) {
                        worker.sleep(Duration.ofMinutes(10));
                    }
                }));
    }

    private void startArchivers() {
        LazaretProperties properties = stores.properties();
        properties
                .sourcesAndStreams(contracts.current())
                .forEach(source -> archivers.computeIfAbsent(source, this::startArchiver));
    }

    private Optional<Worker> startArchiver(String source) {
        if (!stores.properties().archive().enabled()) {
            // An archive that is switched off is in nobody's way.
            Stream.of(Obstacle.Kind.values())
                    .forEach(kind -> stores.obstacles().remove(source, Extents.COMPONENT, kind));
            return Optional.empty();
        }
        return Optional.of(readers.start(source, Extents.COMPONENT, stores.topics()::raw, (topic, reader) -> {
            Precedence.giveWay();
            return new Archiver(source, topic, reader, stores);
        }));
    }

    private void startReplays() {
        replays.values().removeIf(Worker::isStopping);
        for (long id : stores.jobs().running()) {
            if (replays.size() < REPLAYS_AT_ONCE && !replays.containsKey(id)) {
                replays.put(
                        id,
                        Worker.start(
                                "archive.replay." + id,
                                worker -> ReplayRun.attempt(id, worker, stores, resender),
                                cause -> stores.jobs().note(id, cause)));
            }
        }
    }

    @Override
    protected void windUp() {
        Worker.closeAll(Stream.concat(archivers.values().stream().flatMap(Optional::stream), replays.values().stream())
                .toList());
        archivers.clear();
        replays.clear();
    }
}
