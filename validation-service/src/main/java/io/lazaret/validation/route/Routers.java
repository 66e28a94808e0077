package io.lazaret.validation.route;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.platform.work.BackgroundWork;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.obstacle.SourceReaders;
import io.lazaret.store.position.ValidationProgress;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/** Keeps a router going for every source and stream, also for a stream whose contract appears while it runs. */
@Component
final class Routers extends BackgroundWork {
    private final LazaretProperties properties;
    private final SourceReaders readers;
    private final Topics topics;
    private final ValidationStores stores;
    private final Map<String, Worker> routers = new ConcurrentHashMap<>();

    Routers(LazaretProperties properties, SourceReaders readers, Topics topics, ValidationStores stores) {
        this.properties = properties;
        this.readers = readers;
        this.topics = topics;
        this.stores = stores;
    }

    @Override
    protected List<Worker> startWorkers() {
        return List.of(
                Worker.start("validation", this::startMissing),
                Worker.start("large-records", this::forgetLargeRecords));
    }

    private void startMissing(Worker worker) {
        properties
                .sourcesAndStreams(stores.contracts().current())
                .forEach(source -> routers.computeIfAbsent(source, this::startRouter));
        worker.sleep(Duration.ofSeconds(1));
    }

    private Worker startRouter(String source) {
        return readers.start(source, ValidationProgress.COMPONENT, topics::raw, (raw, reader) -> {
            Topic valid = topics.valid(source);
            if (valid.partitions() != raw.partitions()) {
                throw LazaretException.conflict(
                        "UNEQUAL_TOPICS",
                        "%s has %d partitions and %s has %d, so a key's changes could not stay in order. Records wait in the first. Give both the same number."
                                .formatted(raw.name(), raw.partitions(), valid.name(), valid.partitions()));
            }
            return new Router(source, reader, topics.writer(valid), stores);
        });
    }

    private void forgetLargeRecords(Worker worker) throws IOException {
        topics.forgetExpiredLargeRecords(stores.clock().instant());
        worker.sleep(Duration.ofHours(1));
    }

    @Override
    protected void windUp() {
        Worker.closeAll(routers.values());
        routers.clear();
    }
}
