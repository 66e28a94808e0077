package io.lazaret.replay.send;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.event.Message;
import io.lazaret.core.wire.MessageWriter;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.RepairProperties;
import io.lazaret.platform.kafka.TopicWriter;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.platform.work.Failures;
import io.lazaret.store.gate.Trips;
import io.lazaret.store.job.Claim;
import io.lazaret.store.job.ReplayTasks;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.Payloads;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * One worker. It claims records, runs each repair through the whole chain again, and publishes what passes.
 *
 * <p>Sending a record twice does no harm, because both carry one version. So a worker may die at any point, and the
 * next one to claim its records just starts over. It never says that a record has arrived: receipts do.
 */
@Component
public class Replayer implements AutoCloseable {
    private static final int CLAIM_SIZE = 2_000;
    private static final Duration OUTAGE_PAUSE = Duration.ofSeconds(2);
    private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(1);

    private final ReplayTasks tasks;
    private final Preparer preparer;
    private final Trips trips;
    private final Topics topics;
    private final RepairProperties settings;
    private final Map<String, TopicWriter> writers = new ConcurrentHashMap<>();
    private volatile @Nullable Claim inHand;

    Replayer(ReplayTasks tasks, Preparer preparer, Trips trips, Topics topics, LazaretProperties properties) {
        this.tasks = tasks;
        this.preparer = preparer;
        this.trips = trips;
        this.topics = topics;
        this.settings = properties.repairs();
    }

    /** Says whether there was anything to do. */
    public boolean replaySome() {
        Optional<Claim> claim = trips.isFrozen() ? Optional.empty() : tasks.claim(CLAIM_SIZE, settings.replayLease());
        try {
            inHand = claim.orElse(null);
            claim.ifPresent(this::replay);
        } finally {
            inHand = null;
        }
        return claim.isPresent();
    }

    /** Called from another thread, so that the lease outlasts a wait for Kafka. */
    public void renewLease() {
        Claim claim = inHand;
        if (claim != null) {
            tasks.renew(claim, settings.replayLease());
        }
    }

    /** Whatever of the claim has passed to another worker meanwhile is left alone. */
    public void replay(Claim claim) {
        // A record that is claimed once too often has outlasted its workers, and may be what ended them.
        Map<Boolean, List<HeldRecord>> spent = claim.records().stream()
                .collect(Collectors.partitioningBy(record -> claim.attemptsOf(record) > settings.replayAttempts()));
        tasks.fail(claim, requireNonNull(spent.get(true)), outOfAttempts("Its workers went silent."));
        for (List<HeldRecord> chunk : Payloads.chunks(requireNonNull(spent.get(false)))) {
            Preparer.Prepared prepared = preparer.prepare(chunk);
            prepared.failing().forEach((why, records) -> tasks.fail(claim, records, why));
            prepared.stuck().forEach((why, records) -> backOff(claim, records, why));
            tasks
                    .owned(
                            claim,
                            chunk.stream()
                                    .filter(record -> prepared.messages().containsKey(record.id()))
                                    .toList())
                    .stream()
                    .collect(Collectors.groupingBy(record -> record.cause().source()))
                    .forEach((source, records) -> publish(claim, source, records, prepared.messages()));
        }
    }

    private void publish(Claim claim, String source, List<HeldRecord> records, Map<Long, Message> messages) {
        try {
            TopicWriter writer = writers.computeIfAbsent(source, name -> topics.writer(topics.valid(name)));
            var encoder = new MessageWriter();
            for (HeldRecord record : records) {
                Message message = requireNonNull(messages.get(record.id()));
                writer.send(Wire.recordKey(message), encoder.write(message));
            }
            writer.awaitAcknowledged();
        } catch (RuntimeException e) {
            Optional.ofNullable(writers.remove(source)).ifPresent(TopicWriter::close);
            tasks.postpone(claim, records, OUTAGE_PAUSE, Failures.describe(e), true);
            return;
        }
        tasks.sent(claim, records);
    }

    private void backOff(Claim claim, List<HeldRecord> stuck, String why) {
        stuck.stream().collect(Collectors.groupingBy(claim::attemptsOf)).forEach((attempts, records) -> {
            if (attempts >= settings.replayAttempts()) {
                tasks.fail(claim, records, outOfAttempts(why));
            } else {
                Duration pause = Duration.ofSeconds(1L << Math.min(attempts - 1, 10));
                tasks.postpone(claim, records, Collections.min(List.of(pause, LONGEST_BACK_OFF)), why, false);
            }
        });
    }

    private String outOfAttempts(String why) {
        return "Its replay was given up after %d attempts. %s".formatted(settings.replayAttempts(), why);
    }

    @Override
    public void close() {
        writers.values().forEach(TopicWriter::close);
        writers.clear();
    }
}
