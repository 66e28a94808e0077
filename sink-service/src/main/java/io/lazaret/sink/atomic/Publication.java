package io.lazaret.sink.atomic;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Hold;
import io.lazaret.core.event.Message;
import io.lazaret.core.wire.MessageReader;
import io.lazaret.platform.kafka.ReplayMark;
import io.lazaret.platform.kafka.Topic;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.sink.apply.BatchApplier;
import io.lazaret.sink.apply.Refusal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** Applies what is due from the stage, a batch at a time, in one transaction. */
final class Publication {
    private static final int BATCH_BYTES = 16 * Parcel.BYTES;
    private static final Headers NO_HEADERS = new RecordHeaders();

    private final Stage stage;
    private final BatchApplier applier;
    private final Topic topic;
    private final MessageReader reader = new MessageReader();
    private final List<TopicBatch.Entry> entries = new ArrayList<>();
    private final List<Message> messages = new ArrayList<>();
    private final Map<Hold, Integer> refused = new HashMap<>();
    private final List<Runnable> afterCommit = new ArrayList<>();
    private long bytes;
    private boolean withheld;

    Publication(Stage stage, BatchApplier applier, Topic topic) {
        this.stage = stage;
        this.applier = applier;
        this.topic = topic;
    }

    /** Says whether it came to the end before it was asked to give up. */
    boolean apply(Commit through, BooleanSupplier giveUp) throws SQLException {
        stage.lock();
        for (long id : stage.dueBy(through)) {
            if (giveUp.getAsBoolean()) {
                return false;
            }
            take(id, through);
            if (bytes >= BATCH_BYTES) {
                flush();
            }
        }
        flush();
        return true;
    }

    private void take(long id, Commit through) {
        Parcel parcel = stage.get(id).orElseThrow();
        Commit rest = null;
        for (Parcel.Item item : parcel.unpublished()) {
            if (item.due().isAfter(through)) {
                rest = rest == null ? item.due() : rest.min(item.due());
                continue;
            }
            ReplayMark replay = item.replay();
            Message message = reader.read(item.value());
            withheld |= message instanceof Hold;
            messages.add(message);
            entries.add(new TopicBatch.Entry(
                    parcel.partition(),
                    0,
                    null,
                    item.value(),
                    replay == null ? NO_HEADERS : new RecordHeaders(replay.headers())));
            bytes += item.value().length;
        }
        stage.published(id, rest);
    }

    private void flush() throws SQLException {
        BatchApplier.Part part = applier.applyPart(new TopicBatch(topic, entries, List.of()), messages);
        afterCommit.add(part.afterCommit());
        List<Refusal> refusals = part.refusals();
        if (!refusals.isEmpty()) {
            var partitions = new IdentityHashMap<Message, Integer>();
            for (int i = 0; i < messages.size(); i++) {
                partitions.put(messages.get(i), entries.get(i).partition());
            }
            for (Refusal refusal : refusals) {
                Integer partition = partitions.get(refusal.message());
                if (partition != null && refusal.message() instanceof Change change) {
                    refused.put(change.withheld(), partition);
                }
            }
            withheld = true;
        }
        entries.clear();
        messages.clear();
        bytes = 0;
    }

    void commit() throws SQLException {
        stage.commit();
        afterCommit.forEach(Runnable::run);
    }

    boolean mayHaveLeftHolds() {
        return withheld;
    }

    /** The holds of the changes that the target refused, each with its partition. */
    Map<Hold, Integer> refused() {
        return refused;
    }
}
