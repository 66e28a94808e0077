package io.lazaret.sink.iceberg;

import io.lazaret.core.event.Barrier;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.sink.apply.Report;
import io.lazaret.sink.apply.Route;
import io.lazaret.store.delivery.Receipt;
import io.lazaret.store.delivery.TargetCounts;
import io.lazaret.store.delivery.TargetTally;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps receipts and counts from their drafts' sealing until the drafts are published, and only then gives them out. */
record Outbox(CommitLog log, Route route) {
    private static final int RECEIPTS_AT_ONCE = 10_000;

    void receipt(List<Receipt> receipts) {
        log.sql(
                        "insert into lake_receipt select ?, * from unnest(?::text[], ?::bytea[], ?::bytea[], ?::boolean[])",
                        receipts.stream().map(receipt -> receipt.table().id()).toArray(String[]::new),
                        receipts.stream().map(Receipt::keyHash).toArray(byte[][]::new),
                        receipts.stream()
                                .map(receipt -> receipt.version().toBytes())
                                .toArray(byte[][]::new),
                        receipts.stream().map(Receipt::deleted).toArray(Boolean[]::new))
                .update();
    }

    void count(TargetCounts.Scope scope, TargetTally tally) {
        log.sql(
                        """
                insert into lake_count as c values (?, ?, ?, ?, ?, ?, ?, ?) on conflict (reader, day, batch, synced) do update
                set applied = c.applied + excluded.applied, superseded = c.superseded + excluded.superseded,
                    duplicate = c.duplicate + excluded.duplicate, refused = c.refused + excluded.refused, reported = false""",
                        scope.day(),
                        scope.batch(),
                        scope.synced(),
                        tally.applied(),
                        tally.superseded(),
                        tally.duplicate(),
                        tally.refused())
                .update();
    }

    /** Rolling back puts it in again. */
    Report take(@Nullable Barrier complete) {
        List<Receipt> receipts = log.sql("""
                delete from lake_receipt where ctid = any (array(select ctid from lake_receipt where reader = ? limit ?))
                returning table_id, key_hash, version, deleted""", RECEIPTS_AT_ONCE)
                .query((row, number) -> new Receipt(
                        route.target(),
                        route.source(),
                        TableName.parse(row.getString(1)),
                        row.getBytes(2),
                        Version.fromBytes(row.getBytes(3)),
                        row.getBoolean(4)))
                .list();
        List<Long> syncs = log.sql(
                        "update lake_sync set reported = true where reader = ? and swept and not reported returning sync_id")
                .query((row, number) -> row.getLong(1))
                .list();
        return new Report(receipts, List.copyOf(syncs), totals(), complete, receipts.size() == RECEIPTS_AT_ONCE);
    }

    private Map<TargetCounts.Scope, TargetTally> totals() {
        var totals = new HashMap<TargetCounts.Scope, TargetTally>();
        log.sql("""
                update lake_count set reported = true where reader = ? and not reported
                returning day, batch, synced, applied, superseded, duplicate, refused""").query(row -> {
            totals.put(
                    new TargetCounts.Scope(row.getObject(1, LocalDate.class), row.getString(2), row.getBoolean(3)),
                    new TargetTally(row.getLong(4), row.getLong(5), row.getLong(6), row.getLong(7)));
        });
        return totals;
    }
}
