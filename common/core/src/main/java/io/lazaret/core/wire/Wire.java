package io.lazaret.core.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;

/**
 * The format of topic records: one JSON object each, described in {@code docs/topics.md}. The methods here suit a
 * single message; a loop keeps a {@link MessageWriter} or a {@link MessageReader} of its own.
 */
public final class Wire {
    public static final int FORMAT = 1;

    private Wire() {}

    public static byte[] encode(Message message) {
        return new MessageWriter().write(message);
    }

    public static Message decode(byte[] bytes) {
        return new MessageReader().read(bytes);
    }

    public static boolean isBarrier(byte[] bytes) {
        return new JsonIn(bytes).skip(Kind.BARRIER.opening);
    }

    public static boolean isRawEvent(byte[] bytes) {
        return new JsonIn(bytes).skip(Kind.RAW_EVENT.opening);
    }

    /** The Kafka key, which puts everything about one row on one partition. */
    public static byte[] recordKey(String source, TableName table, Row key) {
        JsonOut json = new JsonOut(96).raw('[').string(source).raw(',').string(table.id());
        for (int i = 0; i < key.size(); i++) {
            json.raw(',').string(key.value(i));
        }
        return json.raw(']').take();
    }

    /** The Kafka key of a change or an event, which keeps every version of it on one partition. */
    public static byte[] recordKey(Message message) {
        if (message instanceof Change change) {
            return recordKey(change.source(), change.table(), change.key());
        }
        if (message instanceof Event event) {
            return event.eventId().getBytes(UTF_8);
        }
        throw new IllegalArgumentException("Only changes and events are sent by key");
    }

    public static String text(Row row) {
        JsonOut json = new JsonOut(48).raw('[');
        for (int i = 0; i < row.size(); i++) {
            (i == 0 ? json : json.raw(',')).string(row.value(i));
        }
        return new String(json.raw(']').take(), UTF_8);
    }
}
