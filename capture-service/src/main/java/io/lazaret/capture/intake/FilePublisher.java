package io.lazaret.capture.intake;

import io.lazaret.core.intake.FileShape;
import io.lazaret.core.intake.RecordReader;
import io.lazaret.core.wire.MessageWriter;
import io.lazaret.platform.blob.Blobs;
import io.lazaret.platform.kafka.TopicWriter;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.batch.Batch;
import io.lazaret.store.batch.Batches;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.lease.Lease;
import io.lazaret.store.lease.Leases;
import io.lazaret.store.obstacle.AllClear;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/**
 * Puts the records of accepted files into their raw topics. After a crash it resumes at the last line it stored, and
 * validation knows the lines that come twice.
 */
@Component
final class FilePublisher {
    private static final String COMPONENT = "intake.files";

    /** One partition takes all files of a stream, so that of two conflicting events the one sent first stands. */
    private static final int PARTITION = 0;

    private static final long CHECKPOINT_NANOS = Duration.ofSeconds(1).toNanos();

    private final Batches batches;
    private final Blobs blobs;
    private final Contracts contracts;
    private final Topics topics;
    private final Leases leases;
    private final Obstacles obstacles;

    FilePublisher(
            Batches batches, Blobs blobs, Contracts contracts, Topics topics, Leases leases, Obstacles obstacles) {
        this.batches = batches;
        this.blobs = blobs;
        this.contracts = contracts;
        this.topics = topics;
        this.leases = leases;
        this.obstacles = obstacles;
    }

    /** The worker waits until it is given a permit, which says that the stream has a file to publish. */
    Worker start(String stream, Semaphore due) {
        var allClear = new AllClear(obstacles, stream, COMPONENT);
        return Worker.start(
                COMPONENT + "." + stream,
                worker -> {
                    if (due.tryAcquire(500, TimeUnit.MILLISECONDS)) {
                        due.drainPermits();
                        publishWaiting(stream, worker);
                    }
                    allClear.give();
                },
                cause -> obstacles.put(stream, COMPONENT, Obstacle.Kind.OUTAGE, cause));
    }

    private void publishWaiting(String stream, Worker worker) throws IOException {
        Optional<Lease> lease = leases.acquire(COMPONENT + "." + stream);
        if (lease.isEmpty()) {
            return;
        }
        try (TopicWriter raw = topics.writer(topics.raw(stream))) {
            for (Optional<Batch> next = batches.nextWaiting(stream);
                    next.isPresent() && !worker.isStopping();
                    next = batches.nextWaiting(stream)) {
                publish(next.get(), raw, lease.get(), worker);
            }
        } finally {
            leases.release(lease.get());
        }
    }

    /** Returns early when the worker stops, or the batch has been rewound meanwhile. */
    private void publish(Batch batch, TopicWriter raw, Lease lease, Worker worker) throws IOException {
        var wire = new MessageWriter();
        long stored = batches.publishedLine(batch.stream(), batch.id());
        long sent = stored;
        FileShape shape = contracts.version(batch.ruleVersion()).contract().fileShape();
        try (RecordReader reader = RecordReader.open(blobs.open(batch.blob()), batch.format(), shape)) {
            long checkpoint = System.nanoTime();
            for (RecordReader.FileRecord record = reader.next(); record != null; record = reader.next()) {
                if (record.line() > sent) {
                    raw.send(
                            PARTITION,
                            null,
                            wire.write(record.toEvent(
                                    batch.stream(), batch.id(), batch.uri(), batch.checksum(), batch.receivedAt())));
                    sent = record.line();
                }
                if (System.nanoTime() - checkpoint > CHECKPOINT_NANOS || worker.isStopping()) {
                    confirm(batch, raw, lease);
                    if (!batches.publish(batch, stored, sent, Batch.Status.ACCEPTED) || worker.isStopping()) {
                        return;
                    }
                    stored = sent;
                    checkpoint = System.nanoTime();
                }
            }
        }
        confirm(batch, raw, lease);
        batches.publish(batch, stored, sent, Batch.Status.PUBLISHED);
    }

    private void confirm(Batch batch, TopicWriter raw, Lease lease) {
        raw.awaitAcknowledged();
        leases.renew(lease);
        obstacles.remove(batch.stream(), COMPONENT, Obstacle.Kind.OUTAGE);
    }
}
