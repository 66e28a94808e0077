package io.lazaret.control.intake;

import static java.util.Objects.requireNonNull;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.ForSource;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.StreamProperties;
import io.lazaret.store.batch.Batch;
import io.lazaret.store.batch.Batches;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.count.Outcome;
import io.lazaret.store.count.ValidationCounts;
import io.lazaret.store.delivery.TargetCounts;
import io.lazaret.store.delivery.TargetTally;
import io.lazaret.store.judge.Judge;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Looking at streams and their batches. */
@Service
@MayBrowse
public class Streams {
    private static final int PAGE = 50;

    public enum Status {
        LIVE,
        PAUSED,
        HALTED
    }

    /**
     * A stream, with what validation made of its records in the last 24 hours.
     *
     * @param cause why it does not flow; a live stream has one while something is out of reach
     */
    public record StreamReport(
            String name,
            String owner,
            int ruleVersion,
            @Nullable String topic,
            boolean signed,
            Status status,
            @Nullable String cause,
            long batches,
            long passed,
            long held,
            long dropped) {}

    /** {@code next} continues the list, where there is more. */
    public record BatchPage(
            long total, List<BatchReport> items, @Nullable String next) {}

    private final LazaretProperties properties;
    private final Contracts contracts;
    private final Batches batches;
    private final ValidationCounts counts;
    private final TargetCounts targetCounts;
    private final Obstacles obstacles;
    private final Clock clock;

    Streams(
            LazaretProperties properties,
            Contracts contracts,
            Batches batches,
            ValidationCounts counts,
            TargetCounts targetCounts,
            Obstacles obstacles,
            Clock clock) {
        this.properties = properties;
        this.contracts = contracts;
        this.batches = batches;
        this.counts = counts;
        this.targetCounts = targetCounts;
        this.obstacles = obstacles;
        this.clock = clock;
    }

    @Narrowed(Right.BROWSE)
    public List<StreamReport> list() {
        return contracts.latest().streams().stream()
                .filter(stream -> Actor.current().may(Right.BROWSE, stream))
                .map(this::get)
                .toList();
    }

    @ForSource(value = Right.BROWSE, named = "#stream")
    public StreamReport get(String stream) {
        RuleChain chain = Judge.chainOfStream(stream, contracts.latest());
        StreamProperties settings = properties.streamOf(stream);
        Optional<Obstacle> worst = worstObstacle(stream);
        Instant now = clock.instant();
        List<ValidationCounts.Count> day = counts.between(stream, now.minus(Duration.ofDays(1)), now);
        return new StreamReport(
                stream,
                chain.owner(stream),
                chain.version(),
                settings.topic(),
                !settings.signingKeys().isEmpty(),
                worst.map(Streams::statusUnder).orElse(Status.LIVE),
                worst.map(Obstacle::cause).orElse(null),
                batches.count(stream),
                records(day, Outcome.PASSED),
                records(day, Outcome.HELD),
                records(day, Outcome.DROPPED));
    }

    /** Newest first. */
    @ForSource(value = Right.BROWSE, named = "#stream")
    public BatchPage batches(String stream, @Nullable String after) {
        long total = batches.count(stream);
        if (total == 0) {
            Judge.chainOfStream(stream, contracts.latest());
        }
        List<Batch> found = batches.page(stream, after, PAGE + 1);
        return new BatchPage(
                total,
                found.stream().limit(PAGE).map(batch -> report(batch, false)).toList(),
                found.size() > PAGE ? found.get(PAGE - 1).id() : null);
    }

    @ForSource(value = Right.BROWSE, named = "#stream")
    public BatchReport batch(String stream, String id) {
        return report(
                batches.find(stream, id)
                        .orElseThrow(() -> LazaretException.notFound("UNKNOWN_BATCH", "The stream has no such batch.")),
                false);
    }

    /** What a sender is told after {@link Intake#accept}. */
    @ForSource(value = Right.BROWSE, named = "#receipt.batch.stream")
    public BatchReport report(Intake.Receipt receipt) {
        return report(receipt.batch(), receipt.repeated());
    }

    private BatchReport report(Batch batch, boolean repeated) {
        Map<String, TargetTally> byTarget = targetCounts.ofBatch(batch.stream(), batch.id());
        List<ValidationCounts.Count> judged = counts.ofBatch(batch.stream(), batch.id());
        TargetTally delivered = properties.targets().keySet().stream()
                .map(target -> byTarget.getOrDefault(target, new TargetTally(0, 0, 0, 0)))
                .min(Comparator.comparingLong(
                        tally -> tally.applied() + tally.superseded() + tally.duplicate() + tally.refused()))
                .orElse(new TargetTally(records(judged, Outcome.PASSED), 0, 0, 0));
        // An older version of an event is applied too: to the history.
        long applied = delivered.applied() + delivered.superseded();
        long held = records(judged, Outcome.HELD) + delivered.refused();
        long duplicate = records(judged, Outcome.ALREADY_HELD) + delivered.duplicate();
        long dropped = records(judged, Outcome.DROPPED);
        long erased = records(judged, Outcome.ERASED);
        long pending = Math.max(0, batch.recordCount() - applied - held - duplicate - dropped - erased);
        return new BatchReport(
                batch.id(),
                batch.stream(),
                batch.name(),
                batch.format(),
                batch.status(),
                batch.failure(),
                batch.notices(),
                repeated,
                batch.recordCount(),
                applied,
                held,
                duplicate,
                dropped,
                erased,
                pending,
                pending == 0
                        ? null
                        : worstObstacle(batch.stream()).map(Obstacle::cause).orElse(null),
                reasons(judged),
                batch.sizeBytes(),
                batch.checksum(),
                batch.uri(),
                batch.receivedAt(),
                batch.receivedBy());
    }

    private static List<BatchReport.ReasonCount> reasons(List<ValidationCounts.Count> judged) {
        Map<Outcome, BatchReport.Effect> effects = Map.of(
                Outcome.HELD,
                BatchReport.Effect.HELD,
                Outcome.DROPPED,
                BatchReport.Effect.DROPPED,
                Outcome.PASSED,
                BatchReport.Effect.WARNED);
        return judged.stream()
                .filter(count -> !count.reason().isEmpty() && effects.containsKey(count.outcome()))
                .sorted(Comparator.comparingLong(ValidationCounts.Count::records)
                        .reversed())
                .map(count -> new BatchReport.ReasonCount(
                        count.reason(),
                        requireNonNull(effects.get(count.outcome())),
                        count.ruleVersion(),
                        count.records()))
                .toList();
    }

    private static long records(List<ValidationCounts.Count> judged, Outcome outcome) {
        return judged.stream()
                .filter(count -> count.outcome() == outcome && count.reason().isEmpty())
                .mapToLong(ValidationCounts.Count::records)
                .sum();
    }

    private Optional<Obstacle> worstObstacle(String stream) {
        return obstacles.of(stream).stream().max(Comparator.comparing(Streams::statusUnder));
    }

    private static Status statusUnder(Obstacle obstacle) {
        return switch (obstacle.kind()) {
            case OUTAGE, BRIDGED -> Status.LIVE;
            case PAUSE, WAIT -> Status.PAUSED;
            case HALT -> Status.HALTED;
        };
    }
}
