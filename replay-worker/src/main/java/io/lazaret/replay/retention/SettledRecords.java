package io.lazaret.replay.retention;

import io.lazaret.core.event.Row;
import io.lazaret.core.text.Counts;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.delivery.Holding;
import io.lazaret.store.delivery.Holdings;
import io.lazaret.store.quarantine.Disposal;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.quarantine.Status;
import io.lazaret.store.repair.SpentRepairs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Deletes held records some time after they were settled. A row's repair or drop is kept for as long as a target shows
 * it: the source still has the bad row, a sync would bring it again, and a reconciliation must explain the difference.
 */
@Component
final class SettledRecords {
    private static final int ASKED_AT_A_TIME = 100;
    private static final Duration ASK_AGAIN = Duration.ofDays(14);

    private final LazaretProperties properties;
    private final Disposal disposal;
    private final Payloads payloads;
    private final Holdings holdings;
    private final SpentRepairs spentRepairs;
    private final Audit audit;
    private final TransactionTemplate transaction;

    SettledRecords(
            LazaretProperties properties,
            Disposal disposal,
            Payloads payloads,
            Holdings holdings,
            SpentRepairs spentRepairs,
            Audit audit,
            TransactionTemplate transaction) {
        this.properties = properties;
        this.disposal = disposal;
        this.payloads = payloads;
        this.holdings = holdings;
        this.spentRepairs = spentRepairs;
        this.audit = audit;
        this.transaction = transaction;
    }

    /** Says whether any was due. */
    boolean expire(Instant now) {
        Instant limit = now.minus(properties.retention().settledRecords(properties.archive()));
        List<HeldRecord> due = disposal.settledBefore(limit, now);
        if (due.isEmpty()) {
            spentRepairs.forget(now);
            return false;
        }
        List<HeldRecord> asked =
                due.stream().filter(this::mayStand).limit(ASKED_AT_A_TIME).toList();
        Map<Long, Payloads.Label> labels = payloads.labels(asked);
        var standing = new ArrayList<HeldRecord>();
        var expired =
                new ArrayList<>(due.stream().filter(record -> !mayStand(record)).toList());
        for (HeldRecord record : asked) {
            Payloads.Label label = labels.get(record.id());
            Row key = label == null ? null : label.key();
            (key != null && stands(record, key) ? standing : expired).add(record);
        }
        disposal.keep(standing, now.plus(ASK_AGAIN));
        transaction.executeWithoutResult(status -> {
            int deleted = disposal.delete(expired);
            if (deleted > 0) {
                audit.record(
                        Audit.SYSTEM,
                        "RECORDS_EXPIRED",
                        "quarantine",
                        "%s settled before %s".formatted(Counts.text(deleted, "record"), limit));
            }
        });
        return true;
    }

    private boolean mayStand(HeldRecord record) {
        return (record.status() == Status.REPLAYED || record.status() == Status.DROPPED)
                && properties.sources().containsKey(record.cause().source());
    }

    private boolean stands(HeldRecord record, Row key) {
        return holdings.of(record.cause().source(), record.cause().table(), key).stream()
                .anyMatch(holding -> holding.state() == Holding.State.UNREACHABLE
                        || (record.status() == Status.DROPPED
                                ? holding.held()
                                : record.sentVersion().equals(holding.version())));
    }
}
