package io.lazaret.sink.postgres;

import io.lazaret.core.event.Barrier;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.sink.apply.Report;
import io.lazaret.store.delivery.Receipt;
import io.lazaret.store.delivery.TargetCounts;
import io.lazaret.store.delivery.TargetTally;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes out of a target what the store must learn. Rolling back puts it in again. */
final class Outbox {
    private static final int RECEIPTS_AT_ONCE = 10_000;
    private static final int DAYS_TOLD_AGAIN = 8;

    private final Session session;
    private final String source;
    private final String target;
    private boolean hasReported;

    Outbox(Session session, String source, String target) {
        this.session = session;
        this.source = source;
        this.target = target;
    }

    /** Rows that another replica has locked are left to that replica's own next report. */
    Report take(@Nullable Barrier complete) {
        List<Receipt> receipts = receipts();
        return new Report(receipts, arrivedSyncs(), totals(), complete, receipts.size() == RECEIPTS_AT_ONCE);
    }

    private List<Receipt> receipts() {
        return session.sql("""
                delete from lazaret.receipts
                where ctid = any (array(select ctid from lazaret.receipts where source = ? limit ? for update skip locked))
                returning table_id, key_hash, version, deleted""", source, RECEIPTS_AT_ONCE)
                .query((row, number) -> new Receipt(
                        target,
                        source,
                        TableName.parse(row.getString(1)),
                        row.getBytes(2),
                        Version.fromBytes(row.getBytes(3)),
                        row.getBoolean(4)))
                .list();
    }

    private List<Long> arrivedSyncs() {
        return session.sql("""
                update lazaret.syncs set reported = true
                where swept and not reported and table_number in (select number from lazaret.tables where source = ?)
                returning sync_id""", source).query((row, number) -> row.getLong(1)).list();
    }

    private Map<TargetCounts.Scope, TargetTally> totals() {
        if (!hasReported) {
            // A store that was restored lacks some of what it was told.
            session.sql("""
                    update lazaret.counts set reported = false
                    where ctid = any (array(select ctid from lazaret.counts where source = ? and day >= current_date - ? for update skip locked))""", source, DAYS_TOLD_AGAIN).update();
            hasReported = true;
        }
        var totals = new HashMap<TargetCounts.Scope, TargetTally>();
        session.sql("""
                update lazaret.counts set reported = true
                where ctid = any (array(select ctid from lazaret.counts where source = ? and not reported for update skip locked))
                returning day, batch, synced, applied, superseded, duplicate, refused""", source).query(row -> {
            totals.put(
                    new TargetCounts.Scope(row.getObject(1, LocalDate.class), row.getString(2), row.getBoolean(3)),
                    new TargetTally(row.getLong(4), row.getLong(5), row.getLong(6), row.getLong(7)));
        });
        return totals;
    }
}
