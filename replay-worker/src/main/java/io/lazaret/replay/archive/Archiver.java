package io.lazaret.replay.archive;

import io.lazaret.core.erasure.Erased;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Barrier;
import io.lazaret.core.version.Version;
import io.lazaret.core.wire.MessageReader;
import io.lazaret.core.wire.Stamp;
import io.lazaret.platform.archive.SegmentFile;
import io.lazaret.platform.archive.SegmentWriter;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.kafka.TopicHandler;
import io.lazaret.replay.erasure.Scrubber;
import io.lazaret.store.archive.Contents;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Copies one raw topic into segments. Records stay in Kafka until their segment is written and listed, which is when
 * the offsets move, so a crash leaves neither a hole nor a record in two segments. Barriers are left out: an idle source
 * writes no file.
 */
final class Archiver implements TopicHandler {
    private static final long SEGMENT_BYTES = 32 << 20;
    private static final Duration ASK_EVERY = Duration.ofMillis(900);

    private final String source;
    private final Topic topic;
    private final String reader;
    private final ArchiveStores stores;
    private final MessageReader wire = new MessageReader();
    private final Scrubber scrubber = new Scrubber();

    // What has been read since the last commit.
    private final Map<Integer, TopicBatch.Advance> advances = new TreeMap<>();
    private final Map<Integer, Version> barriers = new HashMap<>();
    private Contents contents = new Contents();
    private @Nullable SegmentWriter segment;
    private Instant due = Instant.MAX;

    private Instant nextAsk = Instant.MIN;
    private boolean mustReread;
    private Erased erased = Erased.NOTHING;

    Archiver(String source, Topic topic, String reader, ArchiveStores stores) {
        this.source = source;
        this.topic = topic;
        this.reader = reader;
        this.stores = stores;
    }

    @Override
    public <T> T withOffsets(OffsetWork<T> work) {
        return stores.offsets().with(reader, work);
    }

    /** The archive may be switched on at any time, and knows where it begins. */
    @Override
    public boolean mayBeginLate() {
        return true;
    }

    /** Partitions that are dealt anew are read from their stored offsets, so what is in hand would come twice. */
    @Override
    public void assigned(Set<Integer> partitions) {
        mustReread |= !advances.isEmpty();
    }

    @Override
    public boolean wantsRestart() {
        return mustReread;
    }

    @Override
    public void handle(TopicBatch batch) throws IOException {
        noticeErasures();
        if (mustReread) {
            return;
        }
        if (advances.isEmpty()) {
            due = stores.clock().instant().plus(stores.properties().archive().segmentAge());
        }
        for (TopicBatch.Entry entry : batch.entries()) {
            add(entry);
        }
        for (TopicBatch.Advance advance : batch.advances()) {
            advances.merge(
                    advance.partition(),
                    advance,
                    (first, next) -> new TopicBatch.Advance(first.partition(), first.from(), next.to()));
        }
        idle();
    }

    private void add(TopicBatch.Entry entry) {
        Stamp stamp = wire.stamp(entry.value());
        if (stamp == null) {
            barriers.merge(
                    entry.partition(),
                    ((Barrier) wire.read(entry.value())).version(),
                    BinaryOperator.maxBy(Comparator.<Version>naturalOrder()));
            return;
        }
        TopicBatch.Entry kept = erased.watches(stamp.table()) ? scrubber.scrub(entry, erased) : entry;
        if (kept != null) {
            if (segment == null) {
                segment = new SegmentWriter();
            }
            segment.add(kept);
            contents.add(stamp, kept.value().length);
        }
    }

    /** The records in hand may hold what has just been erased. */
    private void noticeErasures() {
        Erased now = stores.marks().current(source);
        mustReread |= segment != null && now.size() != erased.size();
        erased = now;
    }

    @Override
    public void idle() throws IOException {
        noticeErasures();
        if (!mustReread && !advances.isEmpty() && (contents.rawBytes() >= SEGMENT_BYTES || isDue())) {
            commit();
        }
    }

    private boolean isDue() {
        Instant now = stores.clock().instant();
        if (now.isBefore(nextAsk)) {
            return false;
        }
        nextAsk = now.plus(ASK_EVERY);
        return !now.isBefore(due) || stores.extents().isDemanded(source);
    }

    private void commit() throws IOException {
        var stretch = new TopicBatch(topic, List.of(), List.copyOf(advances.values()));
        SegmentFile file = segment == null ? null : stores.segments().write(source, segment);
        stores.offsets().commit(reader, stretch, () -> {
            stores.extents().extend(source, stretch, barriers);
            if (file != null) {
                requireNoNewErasure();
                stores.manifest().add(source, file, contents, stretch);
            }
        });
        advances.clear();
        barriers.clear();
        contents = new Contents();
        segment = null;
    }

    private void requireNoNewErasure() {
        stores.marks().fence();
        if (stores.marks().current(source).size() != erased.size()) {
            throw LazaretException.conflict(
                    "SEGMENT_OVERTAKEN",
                    "An erasure was approved while a segment was written. Its records are read again.");
        }
    }

    /** What is in hand is read again. */
    @Override
    public void close() {
        if (segment != null) {
            segment.close();
        }
    }
}
