package io.lazaret.store.archive;

import io.lazaret.core.text.Counts;
import io.lazaret.platform.archive.SegmentReader;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.kafka.TopicHandler;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.audit.Audit;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Feeds a reader of a raw topic from the archive, where Kafka no longer has its records. They come at their own
 * offsets and in their own order, so the reader treats and counts each exactly as it would have.
 */
@Component
public final class CatchUp {
    private static final Logger log = LoggerFactory.getLogger(CatchUp.class);
    private static final int BATCH = 20_000;

    private final Manifest manifest;
    private final Extents extents;
    private final Segments segments;
    private final Audit audit;

    CatchUp(Manifest manifest, Extents extents, Segments segments, Audit audit) {
        this.manifest = manifest;
        this.extents = extents;
        this.segments = segments;
        this.audit = audit;
    }

    /** Empty for a reader that has not begun, or that keeps its offsets in a target. */
    public Optional<Offsets> placeOf(String source, String component) {
        return extents.offsetsOf(component, source);
    }

    /** Says whether the archive had anything for the reader, which should then try Kafka again. */
    public boolean feed(Worker worker, String source, String component, Topic topic, TopicHandler handler)
            throws Exception {
        Optional<Offsets> start = placeOf(source, component)
                .filter(place ->
                        place.topicId().equals(topic.id()) && place.next().size() == topic.partitions());
        Optional<Offsets> end = start.flatMap(place -> extents.endFrom(source, place));
        if (end.isEmpty() || end.equals(start)) {
            return false;
        }
        log.info("{} of {} is behind Kafka's retention, and reads on from the archive", component, source);
        var feed = new Feed(topic, handler, start.orElseThrow(), end.get());
        for (Segment segment :
                manifest.segments(new SegmentQuery(ArchiveScope.all(source), null, end.get(), start.get()), 0)) {
            try (SegmentReader records = segments.open(segment)) {
                for (List<TopicBatch.Entry> some : records.chunks(BATCH)) {
                    if (worker.isStopping() || !mayGoOn(source, feed)) {
                        return true;
                    }
                    feed.deliver(some);
                }
            }
        }
        if (mayGoOn(source, feed)) {
            feed.moveTo(end.get().array(), List.of());
        }
        audit.record(
                Audit.SYSTEM,
                "GAP_READ_FROM_ARCHIVE",
                "source:" + source,
                "%s read %s".formatted(component, Counts.text(feed.records, "record")));
        return true;
    }

    /** Retention may have taken a segment meanwhile, and the offsets must not pass over it. */
    private boolean mayGoOn(String source, Feed feed) {
        return !feed.handler.wantsRestart()
                && extents.endFrom(source, feed.place()).isPresent();
    }

    private static final class Feed {
        private final Topic topic;
        private final TopicHandler handler;
        private final Offsets end;
        private Long[] next;
        private long records;

        Feed(Topic topic, TopicHandler handler, Offsets start, Offsets end) {
            this.topic = topic;
            this.handler = handler;
            this.next = start.array();
            this.end = end;
        }

        Offsets place() {
            return new Offsets(topic.id(), List.of(next));
        }

        void deliver(List<TopicBatch.Entry> entries) throws Exception {
            List<TopicBatch.Entry> unread = entries.stream()
                    .filter(entry ->
                            entry.offset() >= next[entry.partition()] && entry.offset() < end.of(entry.partition()))
                    .toList();
            Long[] to = next.clone();
            unread.forEach(entry -> to[entry.partition()] = entry.offset() + 1);
            moveTo(to, unread);
        }

        void moveTo(Long[] to, List<TopicBatch.Entry> entries) throws Exception {
            handler.handle(new TopicBatch(
                    topic,
                    entries,
                    IntStream.range(0, to.length)
                            .mapToObj(partition -> new TopicBatch.Advance(partition, next[partition], to[partition]))
                            .toList()));
            next = to;
            records += entries.size();
        }
    }
}
