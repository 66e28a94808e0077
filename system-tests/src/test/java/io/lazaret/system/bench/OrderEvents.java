package io.lazaret.system.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestLazaret;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** Generated order events, of which every {@code badEvery}th breaks a rule, and their contract of twenty checks. */
record OrderEvents(int count, int badEvery) {
    static final String CONTRACT = """
            stream: orders
            owner: billing
            id_field: event_id
            fields:
              event_id: {type: string, required: true}
              order_id: {type: string, required: true, pattern: "O-[0-9]+"}
              email: {type: string, required: true, format: email}
              country: {type: string, format: country}
              currency: {type: string, required: true, format: currency}
              quantity: {type: integer, required: true, min: 1, max: 1000}
              price: {type: decimal, required: true, min: 0, scale: 2}
              total: {type: decimal, required: true}
              placed: {type: timestamp, required: true}
            rules:
              - {code: TOTAL_MISMATCH, must: total == quantity * price}
              - {code: TOTAL_TOO_LARGE, must: total < 1000000}
              - {code: RUPEES_ABROAD, when: currency == 'INR', must: country == 'IN'}
            """;

    private static final List<String> PLACES = List.of(
            "\"country\":\"DE\",\"currency\":\"EUR\"",
            "\"country\":\"US\",\"currency\":\"USD\"",
            "\"country\":\"IN\",\"currency\":\"INR\"");
    private static final Instant OPENING = Instant.parse("2026-01-01T00:00:00Z");

    /** Numbers run from 1 to {@link #count}. */
    String event(int number) {
        long cents = totalCents(number) + (isBad(number) ? 1 : 0);
        return "{\"event_id\":\""
                + UUID.nameUUIDFromBytes(Integer.toString(number).getBytes(UTF_8))
                + "\",\"order_id\":\"O-" + number
                + "\",\"email\":\"user" + number % 100_000 + "@example.com\"," + PLACES.get(number % 3)
                + ",\"quantity\":" + quantity(number)
                + ",\"price\":" + BigDecimal.valueOf(priceCents(number), 2)
                + ",\"total\":" + BigDecimal.valueOf(cents, 2)
                + ",\"placed\":\"" + OPENING.plusSeconds(number) + "\"}";
    }

    Path writeFile() throws IOException {
        Path file = Scratch.folder("file").resolve("orders.jsonl");
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int number = 1; number <= count; number++) {
                out.append(event(number)).append('\n');
            }
        }
        return file;
    }

    /** Waits until every event is in the fact table or held, and then checks the revenue. */
    Meter.Reading awaitAll(Rig rig, TestLazaret lazaret, Child process, Meter meter) {
        int bad = count / badEvery;
        if (bad < count) {
            // The statistics are cheap but late, so they only say when counting the table becomes worth its cost.
            Rig.awaitTrue(
                    rig.warehouse,
                    "select sum(n_tup_ins) >= %d from pg_stat_user_tables where schemaname = 'events_history'"
                            .formatted(count - bad - 100_000),
                    process);
            Rig.awaitTrue(rig.warehouse, "select count(*) >= %d from events.orders".formatted(count - bad), process);
        }
        Rig.patiently(process).pollInterval(Duration.ofMillis(250)).until(() -> held(lazaret) >= bad);
        Meter.Reading reading = meter.stop();
        assertThat(held(lazaret)).isEqualTo(bad);
        if (bad < count) {
            long cents = IntStream.rangeClosed(1, count)
                    .filter(number -> !isBad(number))
                    .mapToLong(OrderEvents::totalCents)
                    .sum();
            assertThat(rig.warehouse.value("select count(*), sum(total) from events.orders"))
                    .isEqualTo(count - bad + "|" + BigDecimal.valueOf(cents, 2));
        }
        return reading;
    }

    private static long held(TestLazaret lazaret) {
        return lazaret.as("ops")
                .get("/quarantine?source=orders&status=QUARANTINED")
                .path("total")
                .asLong();
    }

    private boolean isBad(int number) {
        return number % badEvery == 0;
    }

    private static long totalCents(int number) {
        return quantity(number) * priceCents(number);
    }

    private static int quantity(int number) {
        return 1 + number % 9;
    }

    private static long priceCents(int number) {
        return 100 + number * 7_919L % 50_000;
    }
}
