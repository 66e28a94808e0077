package io.lazaret.replay.erasure;

import io.lazaret.core.erasure.Erased;
import io.lazaret.core.event.Message;
import io.lazaret.core.wire.MessageReader;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.kafka.TopicBatch;
import org.jspecify.annotations.Nullable;

/** Takes what is erased out of raw records, on their way into a segment. One thread uses one. */
public final class Scrubber {
    private final MessageReader wire = new MessageReader();

    /** The entry itself where it holds nothing erased, and null where nothing of it may stay. */
    public TopicBatch.@Nullable Entry scrub(TopicBatch.Entry entry, Erased erased) {
        Message message = wire.read(entry.value());
        Message remainder = erased.remainderOf(message);
        if (remainder == null) {
            return null;
        }
        return remainder.equals(message)
                ? entry
                : new TopicBatch.Entry(
                        entry.partition(), entry.offset(), entry.key(), Wire.encode(remainder), entry.headers());
    }
}
