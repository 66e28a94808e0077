package io.lazaret.sink.apply;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Operation;
import io.lazaret.platform.kafka.ReplayMark;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.store.delivery.TargetTally;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The metrics of one source on its way into one target. They are told once a batch, after its commit. */
public final class TargetMeters {
    /** The first live record of a batch is timed, and then one in this many. */
    private static final int SAMPLE_EVERY = 1_000;

    private static final Duration[] BUCKETS = LongStream.of(
                    10, 50, 100, 250, 500, 1_000, 2_500, 5_000, 15_000, 60_000, 300_000, 1_800_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final Counter applied;
    private final Counter superseded;
    private final Counter duplicate;
    private final Counter refused;
    private final Counter corrections;
    private final Timer toCapture;
    private final Timer toStream;
    private final Timer toStaging;
    private final Timer toCurated;

    TargetMeters(MeterRegistry registry, String source, String target) {
        Tags route = Tags.of("source", source, "target", target);
        applied = outcome(registry, route, "applied");
        superseded = outcome(registry, route, "superseded");
        duplicate = outcome(registry, route, "duplicate");
        refused = outcome(registry, route, "refused");
        corrections = Counter.builder("lazaret.target.corrections")
                .description("Events that a target has in a further version")
                .tags(route)
                .register(registry);
        toCapture = leg(registry, route, "capture");
        toStream = leg(registry, route, "stream");
        toStaging = leg(registry, route, "staging");
        toCurated = leg(registry, route, "curated");
    }

    private static Counter outcome(MeterRegistry registry, Tags route, String outcome) {
        return Counter.builder("lazaret.target.records")
                .description("Records that have reached a target, by what became of them")
                .tags(route.and("outcome", outcome))
                .register(registry);
    }

    private static Timer leg(MeterRegistry registry, Tags route, String leg) {
        return Timer.builder("lazaret.latency")
                .description("The time that sampled records took for one leg of the way from commit to target")
                .tags(route.and("leg", leg))
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }

    void count(TargetTally tally, long corrected) {
        applied.increment((double) tally.applied());
        superseded.increment((double) tally.superseded());
        duplicate.increment((double) tally.duplicate());
        refused.increment((double) tally.refused());
        corrections.increment((double) corrected);
    }

    /** Syncs, repairs and replays are left out: they carry the times of an earlier journey. */
    void time(TopicBatch batch, List<Message> messages, Instant began, Instant committed) {
        int next = 0;
        while (next < messages.size()) {
            TopicBatch.Entry entry = batch.entries().get(next);
            Instant captured = isReplayed(entry) ? null : captureOf(messages.get(next));
            if (captured != null) {
                if (messages.get(next) instanceof Change change) {
                    record(toCapture, change.origin().committedAt(), captured);
                }
                Instant validated = Instant.ofEpochMilli(entry.timestamp());
                record(toStream, captured, validated);
                record(toStaging, validated, began);
                record(toCurated, began, committed);
            }
            next += captured == null ? 1 : SAMPLE_EVERY;
        }
    }

    private static boolean isReplayed(TopicBatch.Entry entry) {
        return entry.timestamp() < 0 || ReplayMark.in(entry.headers()) != null;
    }

    private static @Nullable Instant captureOf(Message message) {
        if (message instanceof Change change
                && change.operation() != Operation.READ
                && change.version().revision() == 0) {
            return change.origin().capturedAt();
        }
        return message instanceof Event event && event.revision() == 0
                ? event.provenance().receivedAt()
                : null;
    }

    /** Clocks of two machines may disagree, and a timer would drop a negative time. */
    private static void record(Timer leg, Instant from, Instant to) {
        leg.record(to.isAfter(from) ? Duration.between(from, to) : Duration.ZERO);
    }
}
