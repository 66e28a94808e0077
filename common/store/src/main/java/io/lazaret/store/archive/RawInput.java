package io.lazaret.store.archive;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Provenance;
import io.lazaret.core.wire.MessageReader;
import io.lazaret.platform.archive.SegmentReader;
import io.lazaret.platform.kafka.TopicBatch;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Finds in the archive the raw records that some messages came from, reading each segment once. */
@Repository
public class RawInput {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int CHUNK = 10_000;

    private final JdbcClient jdbc;
    private final Manifest manifest;
    private final Extents extents;
    private final Segments segments;

    RawInput(JdbcClient jdbc, Manifest manifest, Extents extents, Segments segments) {
        this.jdbc = jdbc;
        this.manifest = manifest;
        this.extents = extents;
        this.segments = segments;
    }

    /** The time under which the archive files a change or an event. */
    public static Instant timeOf(Message message) {
        Instant time = message instanceof Change change
                ? change.origin().committedAt()
                : Provenance.of(message).receivedAt();
        return time.truncatedTo(ChronoUnit.MICROS);
    }

    /** The same for a message and for the raw record that it came from. */
    public static String idOf(Message message) {
        return message.source() + "/"
                + (message instanceof Change change
                        ? change.eventId()
                        : Provenance.of(message).recordId());
    }

    /**
     * Every delivery of each, by {@link #idOf}. It leaves the caller's transaction, so that the archive can hear that
     * its newest records are wanted.
     */
    @Transactional(propagation = Propagation.NOT_SUPPORTED)
    public ListMultimap<String, Message> of(Collection<Message> messages) {
        ListMultimap<String, Message> found = ArrayListMultimap.create();
        messages.stream().collect(Collectors.groupingBy(Message::source)).forEach((source, wanted) -> {
            extents.awaitNewest(source, PATIENCE);
            Set<String> ids = wanted.stream().map(RawInput::idOf).collect(Collectors.toSet());
            var times = new TreeSet<>(wanted.stream().map(RawInput::timeOf).toList());
            var span = new ArchiveScope(source, null, null, times.first(), times.last(), null);
            Set<Long> likely = segmentsAt(source, times);
            for (Segment segment : manifest.segments(SegmentQuery.of(span), 0)) {
                if (likely.contains(segment.id())) {
                    collect(segment, times, ids, found);
                }
            }
        });
        return found;
    }

    private Set<Long> segmentsAt(String source, Set<Instant> times) {
        return Set.copyOf(jdbc.sql(
                        "select id from archive_segment where source = ? and tstzrange(first_time, last_time, '[]') @> any(?::timestamptz[])")
                .params(source, times.stream().map(Instant::toString).toArray(String[]::new))
                .query((row, number) -> row.getLong(1))
                .list());
    }

    private void collect(Segment segment, Set<Instant> times, Set<String> ids, ListMultimap<String, Message> found) {
        var reader = new MessageReader();
        try (SegmentReader entries = segments.open(segment)) {
            for (List<TopicBatch.Entry> some : entries.chunks(CHUNK)) {
                for (TopicBatch.Entry entry : some) {
                    Instant time = requireNonNull(reader.stamp(entry.value())).time();
                    if (time != null && times.contains(time.truncatedTo(ChronoUnit.MICROS))) {
                        Message message = reader.read(entry.value());
                        if (ids.contains(idOf(message))) {
                            found.put(idOf(message), message);
                        }
                    }
                }
            }
        }
    }
}
