package io.lazaret.capture.intake;

import io.lazaret.core.intake.Signing;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.platform.work.BackgroundWork;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.batch.Batches;
import io.lazaret.store.obstacle.SourceReaders;
import io.lazaret.store.position.StoreOffsets;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.springframework.stereotype.Component;

/** Keeps intake going: a reader for each stream that names a topic, and a publisher for each that is sent a file. */
@Component
final class Intakes extends BackgroundWork {
    private static final Duration LOOK_FOR_FILES = Duration.ofMillis(400);

    private final LazaretProperties properties;
    private final SourceReaders readers;
    private final Topics topics;
    private final StoreOffsets offsets;
    private final Batches batches;
    private final FilePublisher files;
    private final Clock clock;
    private final List<Worker> workers = new CopyOnWriteArrayList<>();

    Intakes(
            LazaretProperties properties,
            SourceReaders readers,
            Topics topics,
            StoreOffsets offsets,
            Batches batches,
            FilePublisher files,
            Clock clock) {
        this.properties = properties;
        this.readers = readers;
        this.topics = topics;
        this.offsets = offsets;
        this.batches = batches;
        this.files = files;
        this.clock = clock;
    }

    @Override
    protected List<Worker> startWorkers() {
        properties.streams().forEach((stream, settings) -> {
            String topic = settings.topic();
            if (topic != null) {
                workers.add(readers.start(
                        stream,
                        "intake.topic",
                        unused -> topics.foreign(topic),
                        (found, reader) -> new TopicIntake(
                                stream,
                                reader,
                                new Signing(settings.signingKeys()),
                                topics.writer(topics.raw(stream)),
                                offsets,
                                batches,
                                clock)));
            }
        });
        var publishers = new HashMap<String, Semaphore>();
        return List.of(Worker.start("intake", worker -> {
            batches.streamsWaiting()
                    .forEach(stream -> publishers
                            .computeIfAbsent(stream, this::startPublisher)
                            .release());
            worker.sleep(LOOK_FOR_FILES);
        }));
    }

    private Semaphore startPublisher(String stream) {
        var due = new Semaphore(0);
        workers.add(files.start(stream, due));
        return due;
    }

    @Override
    protected void windUp() {
        Worker.closeAll(workers);
        workers.clear();
    }
}
