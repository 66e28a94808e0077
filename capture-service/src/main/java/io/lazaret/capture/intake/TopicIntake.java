package io.lazaret.capture.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.intake.Format;
import io.lazaret.core.intake.RecordReader;
import io.lazaret.core.intake.Signing;
import io.lazaret.core.wire.MessageWriter;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.kafka.TopicHandler;
import io.lazaret.platform.kafka.TopicWriter;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.batch.Batch;
import io.lazaret.store.batch.Batches;
import io.lazaret.store.position.StoreOffsets;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Copies a sender's topic into its stream's raw topic. Each million offsets of a partition are one batch. */
final class TopicIntake implements TopicHandler {
    private static final long OFFSETS_PER_BATCH = 1_000_000;
    private static final String SIGNATURE = Signing.HEADER.toLowerCase(Locale.ROOT);

    private final String stream;
    private final String reader;
    private final Signing signing;
    private final TopicWriter raw;
    private final StoreOffsets offsets;
    private final Batches batches;
    private final Clock clock;
    private final MessageWriter wire = new MessageWriter();

    TopicIntake(
            String stream,
            String reader,
            Signing signing,
            TopicWriter raw,
            StoreOffsets offsets,
            Batches batches,
            Clock clock) {
        this.stream = stream;
        this.reader = reader;
        this.signing = signing;
        this.raw = raw;
        this.offsets = offsets;
        this.batches = batches;
        this.clock = clock;
    }

    @Override
    public <T> T withOffsets(OffsetWork<T> work) {
        return offsets.with(reader, work);
    }

    /** What the sender's retention took before the stream existed was never accepted. */
    @Override
    public boolean mayBeginLate() {
        return true;
    }

    @Override
    public void handle(TopicBatch records) {
        Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
        var stretches = new HashMap<Place, Stretch>();
        for (TopicBatch.Entry entry : records.entries()) {
            Stretch stretch = stretches.computeIfAbsent(
                    new Place(entry.partition(), entry.offset() - entry.offset() % OFFSETS_PER_BATCH),
                    place -> open(records.topic(), place, now));
            // After a gap the topic is read from its oldest records, some of which were taken before.
            if (entry.offset() > stretch.lastLine) {
                var provenance = new Provenance(stretch.batch.id(), entry.offset(), stretch.batch.uri(), null, now);
                raw.send(
                        entry.partition() % raw.topic().partitions(),
                        null,
                        wire.write(new RawEvent(stream, provenance, -1, null, entry.value(), faultOf(entry))));
                stretch.count(entry);
            }
        }
        raw.awaitAcknowledged();
        offsets.commit(
                reader,
                records,
                () -> stretches.values().forEach(stretch -> {
                    batches.add(stretch.batch, null);
                    batches.grow(stretch.batch, stretch.records, stretch.bytes, stretch.lastLine);
                }));
    }

    private Stretch open(Topic topic, Place place, Instant now) {
        String id = Batch.idOf(stream, topic.id() + " " + place.partition() + " " + place.firstOffset());
        String name =
                "%s, partition %s, from offset %s".formatted(topic.name(), place.partition(), place.firstOffset());
        String uri = "kafka:" + topic.name() + "/" + place.partition();
        var batch = new Batch(
                stream,
                id,
                name,
                Format.JSON_LINES,
                uri,
                null,
                0,
                0,
                Batch.Status.PUBLISHED,
                0,
                null,
                List.of(),
                now,
                Audit.SYSTEM);
        return new Stretch(batch, batches.publishedLine(stream, id));
    }

    private RawEvent.@Nullable Fault faultOf(TopicBatch.Entry entry) {
        Header header = entry.headers().lastHeader(SIGNATURE);
        if (!signing.accepts(
                entry.value(), header == null || header.value() == null ? null : new String(header.value(), UTF_8))) {
            return RawEvent.Fault.BAD_SIGNATURE;
        }
        return entry.value().length > RecordReader.LARGEST_RECORD ? RawEvent.Fault.TOO_LARGE : null;
    }

    @Override
    public void close() {
        raw.close();
    }

    private record Place(int partition, long firstOffset) {}

    /** What one round adds to a batch. */
    private static final class Stretch {
        final Batch batch;
        long lastLine;
        long records;
        long bytes;

        Stretch(Batch batch, long lastLine) {
            this.batch = batch;
            this.lastLine = lastLine;
        }

        void count(TopicBatch.Entry entry) {
            lastLine = entry.offset();
            records++;
            bytes += entry.value().length;
        }
    }
}
