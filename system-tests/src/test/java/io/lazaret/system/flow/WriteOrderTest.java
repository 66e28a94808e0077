package io.lazaret.system.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.lazaret.platform.kafka.TopicWriter;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestKafka;
import io.lazaret.system.kit.TestLazaret;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** Readers take a change that comes after a newer one for a duplicate, so a record that is overtaken is lost. */
class WriteOrderTest {
    /** One full batch and the start of the next. */
    private static final int RECORDS = 520;

    @Test
    void aWritersFirstBatchIsNotOvertakenWhenTheBrokerTurnsItAway() throws Exception {
        String name = Scratch.unique("small_batches");
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", TestKafka.address()));
                TestLazaret lazaret = TestLazaret.builder().only(Service.API).start()) {
            admin.createTopics(List.of(new NewTopic(name, 1, (short) 1).configs(Map.of("max.message.bytes", "300000"))))
                    .all()
                    .get();
            Topics topics = lazaret.bean(Topics.class);
            await().ignoreExceptions().until(() -> topics.foreign(name).partitions() == 1);
            try (TopicWriter earlier = topics.writer(topics.foreign(name))) {
                send(earlier, 0, 1);
                earlier.awaitAcknowledged();
            }

            try (TopicWriter writer = topics.writer(topics.foreign(name))) {
                // The broker would refuse an overtaken batch for ever.
                assertTimeoutPreemptively(Duration.ofSeconds(30), () -> {
                    send(writer, 1, RECORDS);
                    writer.awaitAcknowledged();
                });

                assertThat(keysIn(topics, name))
                        .containsExactlyElementsOf(
                                IntStream.range(0, RECORDS).boxed().toList());
            }
        }
    }

    private static void send(TopicWriter writer, int from, int to) {
        var noise = new Random(1);
        for (int key = from; key < to; key++) {
            var value = new byte[1000];
            noise.nextBytes(value);
            writer.send(Integer.toString(key).getBytes(UTF_8), value);
        }
    }

    /** Reads up to the last record that was sent. */
    private static List<Integer> keysIn(Topics topics, String name) {
        var keys = new ArrayList<Integer>();
        try (var consumer = topics.consumer("order")) {
            var partition = new TopicPartition(name, 0);
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            await().pollInSameThread().until(() -> {
                consumer.poll(Duration.ofMillis(100))
                        .forEach(record -> keys.add(Integer.valueOf(new String(record.key(), UTF_8))));
                return keys.contains(RECORDS - 1);
            });
        }
        return keys;
    }
}
