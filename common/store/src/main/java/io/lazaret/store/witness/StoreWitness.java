package io.lazaret.store.witness;

import static java.util.Objects.requireNonNull;

import io.lazaret.platform.kafka.TopicWriter;
import io.lazaret.platform.kafka.Topics;
import io.lazaret.platform.kafka.WitnessTopic;
import io.lazaret.platform.work.BackgroundWork;
import io.lazaret.platform.work.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Notices a store that has gone back in time, by a restore or by a failover to a standby that lagged. The store counts
 * ticks, and each is told to Kafka once it is committed, so a store that is whole never has fewer than Kafka or this process
 * has seen.
 */
@Component
final class StoreWitness extends BackgroundWork {
    private static final Duration TICK = Duration.ofSeconds(1);

    private record Tick(long tick, Instant tickedAt) {}

    private final Topics topics;
    private final JdbcClient jdbc;
    private final TransactionTemplate transaction;
    private final LostTime lostTime;
    private long witnessed;

    StoreWitness(Topics topics, JdbcClient jdbc, TransactionTemplate transaction, LostTime lostTime) {
        this.topics = topics;
        this.jdbc = jdbc;
        this.transaction = transaction;
        this.lostTime = lostTime;
    }

    /** Before any service, so that none publishes on the word of a store that is behind. */
    @Override
    public int getPhase() {
        return 0;
    }

    @Override
    protected List<Worker> startWorkers() {
        var topic = new WitnessTopic(topics);
        witnessed = topic.lastTick();
        tick();
        return List.of(Worker.start("witness", worker -> {
            try (TopicWriter writer = topic.writer()) {
                do {
                    tick();
                    WitnessTopic.tell(writer, witnessed);
                } while (worker.sleep(TICK));
            }
        }));
    }

    private void tick() {
        witnessed = requireNonNull(transaction.execute(status -> {
            Tick stored = jdbc.sql("select tick, ticked_at from store_tick for update")
                    .query(Tick.class)
                    .single();
            if (stored.tick() < witnessed) {
                lostTime.haltEverything(stored.tickedAt());
            }
            lostTime.releaseAccepted();
            long next = Math.max(stored.tick(), witnessed) + 1;
            jdbc.sql("update store_tick set tick = ?, ticked_at = now()")
                    .param(next)
                    .update();
            return next;
        }));
    }
}
