package io.lazaret.capture.stream;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Message;
import io.lazaret.core.wire.MessageWriter;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.kafka.TopicWriter;

/** Publishes one thread's messages to a source's raw topic. */
public final class RawTopic {
    private final TopicWriter writer;
    private final MessageWriter encoder = new MessageWriter();

    public RawTopic(TopicWriter writer) {
        this.writer = writer;
    }

    public void send(Change change) {
        writer.send(Wire.recordKey(change.source(), change.table(), change.key()), encoder.write(change));
    }

    public void sendToAll(Message message) {
        writer.sendToAll(encoder.write(message));
    }

    public void awaitAcknowledged() {
        writer.awaitAcknowledged();
    }
}
