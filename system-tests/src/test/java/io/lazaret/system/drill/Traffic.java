package io.lazaret.system.drill;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.platform.pg.Sql;
import io.lazaret.platform.work.Worker;
import io.lazaret.system.kit.Bank;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import tools.jackson.databind.JsonNode;

/** The people and programs that go on working through the faults, and what they have to say afterwards. */
final class Traffic {
    private static final Duration PACE = Duration.ofMillis(50);
    private static final int ORDERS = 600;
    private static final int SALES_A_BATCH = 20;

    private final Site site;
    private final Bank bank = new Bank();
    private final List<Worker> writers;
    private final Worker seller;
    private final Worker clerk;
    private final Worker auditor;
    private final List<String> failedWrites = new CopyOnWriteArrayList<>();
    private final AtomicLong writes = new AtomicLong();
    private final AtomicLong sales = new AtomicLong();

    /** Odd while the drill has the source down. */
    private final AtomicInteger sourceOutages = new AtomicInteger();

    private long changesUnderSyncs;

    Traffic(Site site, long seed) {
        this.site = site;
        var shopDice = new Random(seed);
        var bankDice = new Random(seed);
        writers = List.of(writer("shop", () -> order(shopDice)), writer("bank", () -> Bank.anyTransfer(bankDice)));
        seller = Worker.start("seller", worker -> every(worker, Duration.ofSeconds(1), this::sell));
        clerk = Worker.start("clerk", worker -> every(worker, Duration.ofSeconds(2), this::repair));
        auditor = bank.auditor(site.warehouse(), "bank_public");
    }

    /** Few keys, so that changes, deletions and repairs of one row meet. One order in fifty is bad. */
    private static String order(Random dice) {
        var script = new StringBuilder();
        for (int i = 0; i < 4; i++) {
            script.append(
                    "insert into orders (id, currency) values (%d, '%s') on conflict (id) do update set revision = default, currency = excluded.currency, amount = default, note = default;"
                            .formatted(dice.nextInt(ORDERS), dice.nextInt(50) == 0 ? "EURO" : "USD"));
        }
        return script
                + "delete from orders where id = %d; update gadgets set revision = default where id = %d"
                        .formatted(dice.nextInt(ORDERS), 1 + dice.nextInt(50));
    }

    private Worker writer(String source, Supplier<String> transactions) {
        return Worker.start(source, worker -> {
            int outages = sourceOutages.get();
            try (Connection connection = site.source(source).connect()) {
                Sql.execute(connection, "set lock_timeout = '3s'");
                while (worker.sleep(PACE)) {
                    Sql.execute(connection, transactions.get());
                    writes.incrementAndGet();
                }
            } catch (SQLException e) {
                if (outages % 2 == 0 && outages == sourceOutages.get()) {
                    failedWrites.add(source + ": " + e.getMessage());
                }
                worker.sleep(PACE);
            }
        });
    }

    /** Whoever gets no answer from the API tries again. */
    private static void every(Worker worker, Duration pause, Runnable call) {
        try {
            call.run();
        } catch (AssertionError noAnswer) {
            // The next round is the next try.
        }
        worker.sleep(pause);
    }

    /** A batch whose answer was lost is sent again, byte for byte. */
    private void sell() {
        String batch = LongStream.rangeClosed(sales.get() + 1, sales.get() + SALES_A_BATCH)
                .mapToObj("{\"id\": %1$d, \"amount\": %1$d.01}\n"::formatted)
                .collect(joining());
        site.as("ops")
                .upload("/streams/sales/batches", "application/x-ndjson", batch.getBytes(UTF_8))
                .ok();
        sales.addAndGet(SALES_A_BATCH);
    }

    private void repair() {
        site.get("/repairs?status=PENDING").path("items").forEach(this::approve);
        List<JsonNode> held = site.get("/quarantine?source=shop&status=QUARANTINED&reason_code=INVALID_CURRENCY")
                .path("items")
                .valueStream()
                .map(record -> record.path("id"))
                .toList();
        if (!held.isEmpty()) {
            approve(site.as("approver")
                    .post(
                            "/repairs",
                            Map.of("record_ids", held, "fields", Map.of("currency", "EUR"), "reason", "typo")));
        }
    }

    /** A repair whose records have all been overtaken cannot be approved, and is rejected. */
    private void approve(JsonNode repair) {
        String path = "/repairs/" + repair.path("id");
        if (site.as("second")
                                .send("POST", path + "/approval", Map.of("digest", repair.path("digest")))
                                .status()
                        / 100
                == 4) {
            site.as("second").send("POST", path + "/rejection", Map.of("comment", "overtaken"));
        }
    }

    /** Writes that fail meanwhile are no fault of Lazaret's. */
    void whileSourceIsDown(Runnable fault) {
        sourceOutages.incrementAndGet();
        fault.run();
        sourceOutages.incrementAndGet();
    }

    /** A sync stands in for the changes of a gap, and may overtake others, so those meanwhile need not be counted. */
    void whileSyncing(Runnable fault) {
        long before = committedChanges();
        site.awaitBeacons(List.of("shop"));
        fault.run();
        site.awaitStatus("shop", "LIVE");
        changesUnderSyncs += committedChanges() - before;
    }

    long committedChanges() {
        return Long.parseLong(site.source("shop").value("select count(*) from private.changes"));
    }

    /** The clerk works on until nothing is held. */
    void finish() {
        Worker.closeAll(writers);
        seller.close();
        Site.await("a last batch to be accepted").untilAsserted(this::sell);
        site.awaitFlowing();
        Site.await("G1: every held record to be settled")
                .untilAsserted(() -> assertThat(
                                site.store()
                                        .rows(
                                                "select status, count(*) from held_record where status not in ('REPLAYED', 'SUPERSEDED') group by 1"))
                        .isEmpty());
        Worker.closeAll(List.of(clerk, auditor));
    }

    long changesUnderSyncs() {
        return changesUnderSyncs;
    }

    long sales() {
        return sales.get();
    }

    long writes() {
        return writes.get();
    }

    List<String> failedWrites() {
        return failedWrites;
    }

    Bank bank() {
        return bank;
    }
}
