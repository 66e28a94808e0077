package io.lazaret.control.intake;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.ForSource;
import io.lazaret.control.security.MayOperate;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.intake.RecordReader;
import io.lazaret.core.intake.Signing;
import io.lazaret.core.intake.Sketch;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.text.Counts;
import io.lazaret.platform.blob.Blobs;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.batch.Batch;
import io.lazaret.store.batch.Batches;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.judge.Judge;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Takes files for streams. When it returns, the bytes are on disk and the batch is in the store; capture-service
 * publishes its records from there.
 */
@Service
@MayOperate
public class Intake {
    private static final double MOST = 0.5;

    /**
     * The answer to a sender.
     *
     * @param repeated these bytes had been accepted before, so nothing was added
     */
    public record Receipt(Batch batch, boolean repeated) {}

    private final LazaretProperties properties;
    private final Contracts contracts;
    private final Blobs blobs;
    private final Batches batches;
    private final Alerts alerts;
    private final Audit audit;
    private final TransactionTemplate transactions;
    private final Clock clock;
    private final HashFunction recordHash;

    Intake(
            LazaretProperties properties,
            Contracts contracts,
            Blobs blobs,
            Batches batches,
            Alerts alerts,
            Audit audit,
            TransactionTemplate transactions,
            Clock clock,
            Keyring keyring) {
        this.properties = properties;
        this.contracts = contracts;
        this.blobs = blobs;
        this.batches = batches;
        this.alerts = alerts;
        this.audit = audit;
        this.transactions = transactions;
        this.clock = clock;
        var key = ByteBuffer.wrap(keyring.hash("batch sketch 1").of(new byte[0]));
        recordHash = Hashing.sipHash24(key.getLong(), key.getLong());
    }

    /** Reads the body as a stream. A file that is refused for what it holds stays as a failed batch, with an alert. */
    @ForSource(value = Right.OPERATE, named = "#upload.stream")
    public Receipt accept(Upload upload, InputStream body) throws IOException {
        RuleChain chain = Judge.chainOfStream(upload.stream(), contracts.latest());
        if (upload.size() > RecordReader.LARGEST_FILE) {
            throw RecordReader.tooLarge();
        }

        KeptFile file = KeptFile.keep(
                blobs, body, new Signing(properties.streamOf(upload.stream()).signingKeys()), upload.signature());
        var arrival = new Arrival(
                upload,
                file,
                chain.version(),
                clock.instant().truncatedTo(ChronoUnit.MICROS),
                Actor.current().name());
        Survey survey;
        try {
            file.requireGenuine(upload.checksum());
            Optional<Batch> earlier =
                    batches.find(upload.stream(), arrival.id()).filter(batch -> batch.status() != Batch.Status.FAILED);
            if (earlier.isPresent()) {
                blobs.delete(file.blob());
                return new Receipt(earlier.get(), true);
            }
            survey = survey(arrival, chain);
        } catch (LazaretException refusal) {
            throw fail(arrival, refusal);
        }
        Batch batch = store(
                arrival.toBatch(survey, null),
                survey,
                () -> note("BATCH_ACCEPTED", arrival, Counts.text(survey.records(), "record")));
        return new Receipt(batch, !batch.blob().equals(file.blob()));
    }

    private Survey survey(Arrival arrival, RuleChain chain) throws IOException {
        Survey survey;
        try (RecordReader reader = RecordReader.open(
                blobs.open(arrival.file().blob()),
                arrival.upload().format(),
                chain.contract().fileShape())) {
            survey = Survey.of(reader, chain, recordHash, arrival.at());
        }
        Sketch sketch = survey.sketch();
        if (sketch == null) {
            return survey;
        }
        ToDoubleFunction<Batches.Relative> overlap = earlier ->
                Math.max(sketch.shareIn(earlier.sketch()), earlier.sketch().shareIn(sketch));
        return batches.relativesOf(arrival.upload().stream(), sketch).stream()
                .max(Comparator.comparingDouble(overlap))
                .filter(earlier -> overlap.applyAsDouble(earlier) > MOST)
                .map(earlier -> survey.withNotice(
                        "This file repeats about %d%% of batch %s (%s), which is about %d%% of this one. The stream has no id_field, so the repeated records count again. If they are the same events, give the contract an id_field."
                                .formatted(
                                        Math.round(100 * earlier.sketch().shareIn(sketch)),
                                        earlier.id(),
                                        earlier.name(),
                                        Math.round(100 * sketch.shareIn(earlier.sketch())))))
                .orElse(survey);
    }

    private LazaretException fail(Arrival arrival, LazaretException refusal) throws IOException {
        String message = "Batch %s (%s) failed. %s"
                .formatted(arrival.id(), arrival.upload().shownName(), refusal.getMessage());
        store(arrival.toBatch(Survey.NONE, refusal.getMessage()), Survey.NONE, () -> {
            alerts.raise(arrival.upload().stream(), "BATCH_FAILED:" + refusal.code(), message);
            note("BATCH_FAILED", arrival, refusal.code());
        });
        return new LazaretException(refusal.kind(), refusal.code(), message);
    }

    /** Returns the batch that stands, and deletes whichever second copy of its bytes is left over. */
    private Batch store(Batch batch, Survey survey, Runnable alongside) throws IOException {
        Optional<Batch> before = batches.find(batch.stream(), batch.id());
        Batch stored = transactions.execute(status -> {
            batches.add(batch, survey.sketch());
            alongside.run();
            return batches.find(batch.stream(), batch.id()).orElseThrow();
        });
        for (Batch copy : List.of(batch, before.orElse(batch))) {
            if (!copy.uri().equals(stored.uri())) {
                blobs.delete(copy.blob());
            }
        }
        return stored;
    }

    private void note(String action, Arrival arrival, String detail) {
        audit.record(
                arrival.actor(),
                action,
                "batch:" + arrival.id(),
                "Stream %s: %s".formatted(arrival.upload().stream(), detail));
    }

    private record Arrival(Upload upload, KeptFile file, int ruleVersion, Instant at, String actor) {
        /** The format is part of it, so that a file sent under the wrong one can be sent again under the right one. */
        String id() {
            return Batch.idOf(upload.stream(), upload.format() + " " + file.checksum());
        }

        Batch toBatch(Survey survey, @Nullable String failure) {
            return new Batch(
                    upload.stream(),
                    id(),
                    upload.shownName(),
                    upload.format(),
                    Batch.uriOfBlob(file.blob()),
                    file.checksum(),
                    file.size(),
                    ruleVersion,
                    failure == null ? Batch.Status.ACCEPTED : Batch.Status.FAILED,
                    survey.records(),
                    failure,
                    survey.notices(),
                    at,
                    actor);
        }
    }
}
