package io.lazaret.replay.archive;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.version.Version;
import io.lazaret.platform.archive.SegmentReader;
import io.lazaret.platform.kafka.ReplayMark;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.kafka.TopicWriter;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.archive.ArchiveReplay;
import io.lazaret.store.archive.ArchiveReplayJobs;
import io.lazaret.store.archive.Offsets;
import io.lazaret.store.archive.Segment;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.job.ReplayJob;
import io.lazaret.store.lease.Lease;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.position.ValidationProgress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * One worker's turn at a replay, under its lease. The position moves only after Kafka has acknowledged, and sending a
 * record twice does no harm, so the worker may die at any point.
 */
final class ReplayRun {
    private static final int CHUNK = 10_000;
    private static final Duration WAIT = Duration.ofMillis(300);

    private final Worker worker;
    private final Lease lease;
    private final ArchiveStores stores;
    private final Resender resender;
    private final ArchiveReplayJobs.Work work;
    private final ArchiveReplay job;
    private final Predicate<byte[]> inScope;

    private ReplayRun(long id, Worker worker, Lease lease, ArchiveStores stores, Resender resender) {
        this.worker = worker;
        this.lease = lease;
        this.stores = stores;
        this.resender = resender;
        work = stores.jobs().work(id);
        job = work.job();
        inScope = work.query().scope().sieve();
    }

    /** Ends the worker, unless there is an outage to wait out. */
    static void attempt(long id, Worker worker, ArchiveStores stores, Resender resender) {
        Optional<Lease> lease = stores.leases().acquire("archive-replay:" + id);
        if (lease.isPresent()) {
            try {
                new ReplayRun(id, worker, lease.get(), stores, resender).run();
            } catch (LazaretException e) {
                if (e.kind() == LazaretException.Kind.UNAVAILABLE) {
                    throw e;
                }
                // A worker that has lost its lease fails here again, and so cannot stop its successor's job.
                Runnable stop = () -> stores.jobs().end(id, ReplayJob.State.STOPPED, e.getMessage(), Audit.SYSTEM);
                stores.leases().fenced(lease.get(), stop);
            } finally {
                stores.leases().release(lease.get());
            }
        }
        worker.requestStop();
    }

    private void run() {
        if (!awaitThat(
                () -> stores.extents().demand(job.source(), work.end()),
                "It waits for the archive to take the newest records.")) {
            return;
        }
        stores.jobs().plan(job.id(), stores.manifest().count(work.query()));
        try (TopicWriter valid = stores.topics().writer(stores.topics().valid(job.source()))) {
            valid.mark(new ReplayMark(job.id(), !job.closesGapOf().isEmpty()));
            List<Long> doneOffsets = work.doneOffsets();
            for (Segment segment : stores.manifest().segments(work.query(), work.afterSegment())) {
                if (!replay(segment, new Offsets(segment.end().topicId(), doneOffsets), valid)) {
                    return;
                }
                fenced(() -> stores.jobs().finishSegment(job.id(), segment.id()));
                doneOffsets = List.of();
            }
        }
        fenced(this::finish);
    }

    /** Says whether it came to the segment's end. */
    private boolean replay(Segment segment, Offsets doneBefore, TopicWriter valid) {
        long[] done = IntStream.range(0, segment.end().next().size())
                .mapToLong(doneBefore::of)
                .toArray();
        boolean ofLatestTopic = segment.end().topicId().equals(work.end().topicId());
        Integer rate = job.rate();
        try (SegmentReader records = stores.segments().open(segment)) {
            for (List<TopicBatch.Entry> some : records.chunks(CHUNK)) {
                List<TopicBatch.Entry> wanted = some.stream()
                        .filter(entry -> entry.offset() >= done[entry.partition()])
                        .filter(entry ->
                                !ofLatestTopic || entry.offset() < work.end().of(entry.partition()))
                        .filter(entry -> inScope.test(entry.value()))
                        .toList();
                for (List<TopicBatch.Entry> chunk : Lists.partition(wanted, rate == null ? CHUNK : rate)) {
                    if (!awaitThat(
                            this::mayPublish,
                            "It waits, because %s is paused or replays are frozen.".formatted(job.source()))) {
                        return false;
                    }
                    long began = System.nanoTime();
                    ArchiveReplay.Counts counts = resender.resend(job, chunk, valid);
                    chunk.forEach(entry -> done[entry.partition()] = entry.offset() + 1);
                    fenced(() -> stores.jobs().advance(job.id(), done, counts));
                    if (rate != null) {
                        worker.sleep(
                                Duration.ofSeconds(chunk.size()).dividedBy(rate).minusNanos(System.nanoTime() - began));
                    }
                }
            }
        }
        return mayGoOn();
    }

    private boolean mayPublish() {
        return !stores.obstacles().isPaused(job.source()) && !stores.trips().isFrozen();
    }

    /** False once the job is cancelled or the worker stops. */
    private boolean awaitThat(BooleanSupplier ready, String whyItWaits) {
        while (!ready.getAsBoolean()) {
            stores.leases().renew(lease);
            if (!stores.jobs().note(job.id(), whyItWaits) || !worker.sleep(WAIT)) {
                return false;
            }
        }
        return mayGoOn();
    }

    private boolean mayGoOn() {
        return stores.jobs().note(job.id(), null) && !worker.isStopping();
    }

    private void finish() {
        ArchiveReplay now = stores.jobs().find(job.id()).orElseThrow();
        Version fromBarrier = work.query().fromBarrier();
        if (now.segmentsDone() < requireNonNull(now.segments())
                || (fromBarrier != null && !stores.extents().isWholeFrom(job.source(), fromBarrier))) {
            throw LazaretException.conflict(
                    "ARCHIVE_INCOMPLETE",
                    "The archive no longer has every record that this replay needs. The rest were sent. Start a full sync, or a new replay of what is left.");
        }
        Duration keptInKafka = stores.properties().topics().retention();
        if (!job.closesGapOf().isEmpty()
                && job.requestedAt()
                        .plus(keptInKafka.dividedBy(2))
                        .isBefore(stores.clock().instant())) {
            throw LazaretException.conflict(
                    "GAP_HAS_GROWN",
                    "This replay took so long that Kafka may drop its first records before they are read. The halt stands. Start a new replay of the gap.");
        }
        if (stores.jobs().end(job.id(), ReplayJob.State.DONE, null, Audit.SYSTEM)) {
            job.closesGapOf().forEach(this::letGoOn);
        }
    }

    /** A target may begin at the oldest records of its topic, since the replay lies behind them. Validation skips nothing, and looks in the archive again. */
    private void letGoOn(String component) {
        if (stores.obstacles().remove(job.source(), component, Obstacle.Kind.HALT)
                && !component.equals(ValidationProgress.COMPONENT)) {
            stores.obstacles()
                    .put(
                            job.source(),
                            component,
                            Obstacle.Kind.BRIDGED,
                            "Replay %d has closed the gap.".formatted(job.id()));
        }
    }

    private void fenced(Runnable effects) {
        stores.leases().fenced(lease, effects);
    }
}
