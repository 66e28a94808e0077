package io.lazaret.validation.route;

import io.lazaret.core.rules.Rulebook;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.kafka.TopicHandler;
import io.lazaret.platform.kafka.TopicWriter;
import io.lazaret.store.judge.Judge;
import java.util.List;

/**
 * Validates one source or stream, a batch at a time: it claims the rules, publishes, and once the valid topic has
 * acknowledged commits held records, counts and offsets together. A crash before that publishes the same again.
 */
final class Router implements TopicHandler {
    private final String source;
    private final String reader;
    private final TopicWriter valid;
    private final ValidationStores stores;
    private boolean paused = true;
    private boolean leftRecords;

    Router(String source, String reader, TopicWriter valid, ValidationStores stores) {
        this.source = source;
        this.reader = reader;
        this.valid = valid;
        this.stores = stores;
    }

    @Override
    public <T> T withOffsets(OffsetWork<T> work) {
        return stores.offsets().with(reader, work);
    }

    /** A new pause is noticed by the first batch that meets it, so an idle router asks the store nothing. */
    @Override
    public boolean isPaused() {
        paused = paused && stores.obstacles().isPaused(source);
        return paused;
    }

    @Override
    public boolean wantsRestart() {
        return leftRecords;
    }

    @Override
    public void handle(TopicBatch batch) {
        Editions editions = Editions.NONE;
        if (!batch.entries().stream().allMatch(entry -> Wire.isBarrier(entry.value()))) {
            if (stores.obstacles().isPaused(source)) {
                leftRecords = true;
                return;
            }
            editions = claim(batch);
        }
        var round = new Round(source, valid, editions, stores);
        int taken = round.route(batch.entries());
        valid.awaitAcknowledged();

        leftRecords = taken < batch.entries().size();
        TopicBatch done = leftRecords ? batch.first(taken) : batch;
        List<Claims.Claim> ended = editions.endedBy(done);
        stores.offsets().commit(reader, done, () -> {
            round.store();
            stores.claims().remove(source, ended);
        });
    }

    /** Moving the offsets by nothing proves that they are still this router's, and holds them while it claims. */
    private Editions claim(TopicBatch batch) {
        return withOffsets((offsets, connection) -> {
            offsets.advance(connection, batch.first(0));
            Rulebook current = stores.contracts().current();
            // A claim on an edition that lacks the stream's contract could never be honoured.
            if (Wire.isRawEvent(batch.entries().get(0).value())) {
                Judge.chainOfStream(source, current);
            }
            Editions editions = Editions.of(batch, stores.claims().open(source), current.edition());
            stores.claims().add(source, editions.fresh());
            return editions;
        });
    }

    @Override
    public void close() {
        valid.close();
    }
}
