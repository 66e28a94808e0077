package io.lazaret.platform.kafka;

import com.google.common.hash.Hashing;
import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.work.Failures;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Writes one topic, in order. After one failed record it writes no more, so no later record hides the hole. Threads may share it. */
public final class TopicWriter implements AutoCloseable {
    private static final int LONGEST_KEY = 4096;

    private final Producer<byte[], byte[]> producer;
    private final Topic topic;
    private final LargeRecords largeRecords;
    private final Callback onAnswer = this::answered;
    private volatile @Nullable Exception failure;
    private volatile @Nullable List<Header> headers;

    TopicWriter(Producer<byte[], byte[]> producer, Topic topic, LargeRecords largeRecords) {
        this.producer = producer;
        this.topic = topic;
        this.largeRecords = largeRecords;
    }

    /** Marks every record from now on. */
    public void mark(ReplayMark mark) {
        headers = mark.headers();
    }

    public Topic topic() {
        return topic;
    }

    /** Sends to the key's partition, which is the same in a source's raw and valid topics. */
    public void send(byte[] key, byte[] value) {
        // A key made of whole rows can be as large as they are.
        byte[] bounded = key.length <= LONGEST_KEY
                ? key
                : Hashing.sha256().hashBytes(key).asBytes();
        send(Utils.toPositive(Utils.murmur2(bounded)) % topic.partitions(), bounded, value);
    }

    public void sendToAll(byte[] value) {
        for (int partition = 0; partition < topic.partitions(); partition++) {
            send(partition, null, value);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the answer.
    public void send(int partition, byte @Nullable [] key, byte[] value) {
        requireNoFailure();
        producer.send(
                new ProducerRecord<>(topic.name(), partition, key, largeRecords.shrink(value), headers), onAnswer);
    }

    /** Returns once Kafka has everything sent so far, however long that takes. */
    public void awaitAcknowledged() {
        producer.flush();
        requireNoFailure();
    }

    private void answered(RecordMetadata metadata, @Nullable Exception error) {
        if (error != null && failure == null) {
            failure = error;
            close();
        }
    }

    private void requireNoFailure() {
        Exception error = failure;
        if (error != null) {
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE,
                    "KAFKA_UNAVAILABLE",
                    "Kafka did not take a record for %s (%s). It will be sent again."
                            .formatted(topic.name(), Failures.describe(error)),
                    error);
        }
    }

    /** Drops what is not yet acknowledged: no position has moved past it. */
    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
