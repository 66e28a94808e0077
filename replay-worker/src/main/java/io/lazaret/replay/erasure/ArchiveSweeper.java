package io.lazaret.replay.erasure;

import io.lazaret.core.erasure.Erasable;
import io.lazaret.core.erasure.Needle;
import io.lazaret.core.event.Change;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.archive.SegmentReader;
import io.lazaret.platform.archive.SegmentWriter;
import io.lazaret.platform.archive.UnreadableSegment;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.store.archive.ArchiveScope;
import io.lazaret.store.archive.Manifest;
import io.lazaret.store.archive.Segment;
import io.lazaret.store.archive.SegmentQuery;
import io.lazaret.store.archive.Segments;
import io.lazaret.store.erasure.Traces;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Searches the archive, and puts a new file in the place of each segment that holds an erased record. */
@Component
final class ArchiveSweeper {
    private static final int CHUNK = 1_000;

    private final Manifest manifest;
    private final Segments segments;

    ArchiveSweeper(Manifest manifest, Segments segments) {
        this.manifest = manifest;
        this.segments = segments;
    }

    void sweep(Sweep sweep, List<String> tables) throws IOException {
        for (Segment segment : segmentsOf(sweep.source(), tables.size() == 1 ? TableName.parse(tables.get(0)) : null)) {
            sweep.shift().keepAlive();
            try {
                long found = count(segment, sweep);
                if (found > 0) {
                    sweep.tallying()
                            .count(Traces.inSegment(found), sweep.mayRemove() ? rewrite(segment, sweep) : () -> {});
                }
            } catch (UnreadableSegment e) {
                // Retention may have taken it since it was listed.
                if (manifest.fileOf(segment).isPresent()) {
                    throw e;
                }
            }
        }
        if (sweep.removes()) {
            segments.deleteStrays();
        }
    }

    private Iterable<Segment> segmentsOf(String source, @Nullable TableName table) {
        return manifest.segments(SegmentQuery.of(new ArchiveScope(source, table, null, null, null, null)), 0);
    }

    private long count(Segment segment, Sweep sweep) {
        var scrubber = new Scrubber();
        long found = 0;
        try (SegmentReader reader = segments.open(segment)) {
            for (List<TopicBatch.Entry> some : reader.chunks(CHUNK)) {
                found += some.stream()
                        .filter(entry -> !entry.equals(scrubbed(entry, sweep, scrubber)))
                        .count();
            }
        }
        return found;
    }

    /** Writes the new file, and returns the step that lists it. */
    private Runnable rewrite(Segment segment, Sweep sweep) throws IOException {
        var scrubber = new Scrubber();
        long records = 0;
        long bytes = 0;
        try (SegmentReader reader = segments.open(segment);
                var writer = new SegmentWriter()) {
            for (List<TopicBatch.Entry> some : reader.chunks(CHUNK)) {
                for (TopicBatch.Entry entry : some) {
                    TopicBatch.Entry kept = scrubbed(entry, sweep, scrubber);
                    if (kept != null) {
                        writer.add(kept);
                        records++;
                        bytes += kept.value().length;
                    }
                }
            }
            var rewritten =
                    new Segment(segment.id(), segments.write(sweep.source(), writer), records, bytes, segment.end());
            return () -> manifest.replace(rewritten);
        }
    }

    private static TopicBatch.@Nullable Entry scrubbed(TopicBatch.Entry entry, Sweep sweep, Scrubber scrubber) {
        return sweep.needle().mayBeIn(entry.value()) ? scrubber.scrub(entry, sweep.erased()) : entry;
    }

    /** The row that the change with this id was made to. */
    Optional<Erasable> rowOf(String source, String changeId, Shift shift) {
        Needle needle = Needle.of(changeId);
        for (Segment segment : segmentsOf(source, null)) {
            shift.keepAlive();
            try (SegmentReader reader = segments.open(segment)) {
                for (List<TopicBatch.Entry> some : reader.chunks(CHUNK)) {
                    for (TopicBatch.Entry entry : some) {
                        if (needle.mayBeIn(entry.value())
                                && Wire.decode(entry.value()) instanceof Change change
                                && change.eventId().equals(changeId)) {
                            return Optional.of(new Erasable(change.table(), change.key()));
                        }
                    }
                }
            }
        }
        return Optional.empty();
    }
}
