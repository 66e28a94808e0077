package io.lazaret.capture.source;

import io.lazaret.capture.context.CaptureStores;
import io.lazaret.core.text.Sizes;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.pg.Slot;
import io.lazaret.platform.pg.Sql;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.source.WalUsage;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.springframework.util.unit.DataSize;

/** Measures the log that a source keeps for its slot, and releases the slot at the budget. It needs no Kafka. */
final class WalWatch implements Worker.Job {
    private static final Duration ROUND = Duration.ofSeconds(3);
    private static final Duration GROWTH_WINDOW = Duration.ofMinutes(1);
    private static final DataSize DEFAULT_BUDGET = DataSize.ofGigabytes(64);
    private static final String ALERT = "WAL_BUDGET";

    private final String source;
    private final LazaretProperties properties;
    private final CaptureStores stores;
    private final Clock clock;
    private final Deque<WalUsage> recent = new ArrayDeque<>();

    /** Known once the slot is Lazaret's own, so that the watch goes on while the store is down. */
    private boolean owned;

    WalWatch(String source, LazaretProperties properties, CaptureStores stores, Clock clock) {
        this.source = source;
        this.properties = properties;
        this.stores = stores;
        this.clock = clock;
    }

    @Override
    public void run(Worker worker) throws SQLException {
        owned = owned || stores.states().of(source).isPresent();
        if (!owned) {
            worker.sleep(Duration.ofMillis(500));
            return;
        }
        try (Connection connection = properties.source(source).database().connect()) {
            do {
                Optional<Slot.State> slot = new Slot(connection, properties.slotOf(source))
                        .state()
                        .filter(state -> state.ours() && state.restartLsn() > 0);
                if (slot.isPresent()) {
                    judge(measure(slot.get(), budget(connection)));
                } else {
                    recent.clear();
                    stores.wal().forget(source);
                    stores.alerts().clear(source, ALERT);
                }
            } while (worker.sleep(ROUND));
        }
    }

    private long budget(Connection connection) throws SQLException {
        DataSize chosen = properties.source(source).walBudget();
        if (chosen != null) {
            return chosen.toBytes();
        }
        long serverLimit = Sql.query(
                        connection,
                        "select pg_size_bytes(current_setting('max_slot_wal_keep_size'))",
                        row -> row.getLong(1))
                .get(0);
        return serverLimit > 0 ? serverLimit : DEFAULT_BUDGET.toBytes();
    }

    private WalUsage measure(Slot.State slot, long budget) {
        Instant now = clock.instant();
        recent.removeIf(usage -> usage.measuredAt().isBefore(now.minus(GROWTH_WINDOW)));
        WalUsage oldest = recent.peekFirst();
        long growth = oldest == null
                ? 0
                : (slot.currentLsn() - slot.restartLsn() - oldest.retainedBytes())
                        / Math.max(1, Duration.between(oldest.measuredAt(), now).toSeconds());
        var usage = new WalUsage(slot.restartLsn(), slot.confirmedLsn(), slot.currentLsn(), budget, growth, now);
        recent.addLast(usage);
        return usage;
    }

    private void judge(WalUsage usage) throws SQLException {
        String share = "%s of WAL against a budget of %s"
                .formatted(Sizes.text(usage.retainedBytes()), Sizes.text(usage.budgetBytes()));
        if (usage.retainedBytes() >= usage.budgetBytes()) {
            stores.halts().releaseSlot(Audit.SYSTEM, source, "it kept " + share);
            return;
        }
        stores.wal().save(source, usage);
        if (usage.retainedBytes() >= usage.budgetBytes() / 2) {
            stores.alerts().raise(source, ALERT, """
                    The slot keeps %s. At the budget it is released, and the source needs a full sync. \
                    Look for what blocks capture in the source's status, or for a long transaction at the source.""".formatted(share));
        } else {
            stores.alerts().clear(source, ALERT);
        }
    }
}
