package io.lazaret.standalone.demo;

import io.lazaret.standalone.embedded.EmbeddedKafka;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** An upstream system that puts order events on a topic. A few are broken, sent twice, or corrected later. */
final class Checkouts implements AutoCloseable {
    private static final String TOPIC = "checkout-events";
    private static final int AT_START = 5_000;
    private static final List<String> CURRENCIES = List.of("EUR", "USD", "GBP", "INR");

    private final KafkaProducer<String, String> producer;
    private int sent;

    Checkouts(EmbeddedKafka kafka) {
        var settings = new HashMap<String, Object>(kafka.login());
        settings.putAll(Map.of("bootstrap.servers", kafka.address(), "enable.metrics.push", false));
        try (Admin admin = Admin.create(settings)) {
            admin.createTopics(List.of(new NewTopic(TOPIC, 1, (short) 1)))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
        producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        send(AT_START);
    }

    void send(int count) {
        for (int i = 0; i < count; i++) {
            int number = ++sent;
            String event = event(number, 1, 1 + number % 4);
            publish(number % 500 == 0 ? broken(event, number / 500) : event);
            if (number % 250 == 100) {
                publish(event);
            } else if (number % 250 == 200) {
                publish(event(number, 2, 5));
            }
        }
    }

    private static String event(int number, int revision, int quantity) {
        BigDecimal price = BigDecimal.valueOf(499 + number * 37L % 9_000, 2);
        return """
                {"event_id":"E-%s","revision":%s,"order_id":"O-%s","email":"buyer%s@example.com","currency":"%s",\
                "quantity":%s,"price":%s,"total":%s,"placed":"%s"}""".formatted(
                        number,
                        revision,
                        number,
                        number % 2_000,
                        CURRENCIES.get(number % CURRENCIES.size()),
                        quantity,
                        price,
                        price.multiply(BigDecimal.valueOf(quantity)),
                        Instant.now().truncatedTo(ChronoUnit.SECONDS));
    }

    private static String broken(String event, int kind) {
        return switch (kind % 4) {
            case 0 -> event.substring(0, event.length() / 2);
            case 1 -> event.replaceFirst("\"order_id\":\"[^\"]*\",", "");
            default -> event.replace("\"total\":", "\"total\":1");
        };
    }

    private void publish(String event) {
        var unused = producer.send(new ProducerRecord<>(TOPIC, event));
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(1));
    }
}
