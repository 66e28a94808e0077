package io.lazaret.sink.apply;

import com.google.common.util.concurrent.Uninterruptibles;
import io.lazaret.core.event.Message;
import io.lazaret.core.wire.MessageReader;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.kafka.TopicHandler;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Feeds one target from one valid topic. The reader's thread decodes a batch while a second thread commits the one
 * before it. A failure there ends the reading, which then resumes at the target's own offsets.
 */
public final class TargetHandler implements TopicHandler {
    private static final Duration REPORT_EVERY = Duration.ofMillis(400);
    private static final Duration PRUNE_EVERY = Duration.ofHours(1);
    private static final Duration KEEP_DELETED_KEYS = Duration.ofDays(7);

    private final Target target;
    private final StoreRoute route;
    private final int partitions;
    private final Clock clock;
    private final BatchApplier applier;
    private final ShapeKeeper shapes;
    private final Erasing erasing;
    private final MessageReader reader = new MessageReader();
    private final ExecutorService writer;

    /** Absent until a batch has gone through. It guards the fields below, which the two threads use in turn. */
    private @Nullable Future<?> writing;

    private boolean unreported = true;
    private Instant nextReport = Instant.MIN;
    private Instant nextPrune = Instant.MIN;

    public TargetHandler(Target target, StoreRoute route, int partitions, Clock clock) {
        this.target = target;
        this.route = route;
        this.partitions = partitions;
        this.clock = clock;
        this.applier = new BatchApplier(route, target);
        this.shapes = new ShapeKeeper(target, route);
        this.erasing = new Erasing(target, route, partitions);
        this.writer = Executors.newSingleThreadExecutor(
                job -> new Thread(job, "sink.%s.%s.writer".formatted(route.target(), route.source())));
    }

    @Override
    public <T> T withOffsets(OffsetWork<T> work) throws SQLException {
        awaitWriter();
        return target.withOffsets(work);
    }

    /** A target that has lost its offsets is not new, and must not pass for it. */
    @Override
    public boolean mayBeginLate() {
        return !route.hasDelivered();
    }

    @Override
    public void assigned(Set<Integer> own) {
        erasing.assigned(own);
    }

    @Override
    public void handle(TopicBatch batch) {
        var messages = new ArrayList<Message>(batch.entries().size());
        for (TopicBatch.Entry entry : batch.entries()) {
            messages.add(reader.read(entry.value()));
        }
        boolean proven = writing != null;
        awaitWriter();
        writing = writer.submit(() -> {
            shapes.tend();
            Instant began = clock.instant();
            boolean awaited = applier.apply(batch, messages);
            route.meters().time(batch, messages, began, clock.instant());
            unreported = true;
            if (awaited || target.wantsToReport() || clock.instant().isAfter(nextReport)) {
                report();
            }
            erasing.serve();
            return null;
        });
        if (!proven) {
            // Returning tells the status page that an outage is over.
            awaitWriter();
        }
    }

    /** Says that somebody else has committed to the target, so that {@link #idle} has something to report. */
    public void committedElsewhere() {
        unreported = true;
    }

    @Override
    public Duration linger() {
        return target.linger();
    }

    @Override
    public void idle() throws SQLException {
        if (writing == null || writing.isDone()) {
            awaitWriter();
            shapes.tend();
            if (unreported || target.wantsToReport()) {
                report();
            }
            erasing.serve();
        }
    }

    private void report() throws SQLException {
        do {
            target.report(partitions, report -> {
                route.tell(report);
                unreported = report.more();
            });
        } while (unreported);
        Instant now = clock.instant();
        nextReport = now.plus(REPORT_EVERY);
        if (now.isAfter(nextPrune)) {
            target.prune(partitions, now.minus(KEEP_DELETED_KEYS));
            nextPrune = now.plus(PRUNE_EVERY);
        }
    }

    private void awaitWriter() {
        try {
            if (writing != null) {
                writing.get();
            }
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** A batch in hand is rolled back with its offsets, and read again. */
    @Override
    public void close() throws SQLException {
        writer.shutdownNow();
        try {
            target.close();
        } finally {
            // The next handler takes over what the target keeps in memory.
            Uninterruptibles.awaitTerminationUninterruptibly(writer);
        }
    }
}
