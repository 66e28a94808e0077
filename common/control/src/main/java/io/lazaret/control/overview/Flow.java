package io.lazaret.control.overview;

import io.lazaret.control.operate.SourceStatus;
import io.lazaret.control.operate.SyncReport;
import io.lazaret.store.count.Volume;
import io.lazaret.store.reconcile.Reconciliation;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One source or stream, from its intake to its targets.
 *
 * @param cause why it is not live
 * @param openRecords those in quarantine that are not settled
 * @param capture absent for a stream
 */
public record Flow(
        String name,
        String status,
        @Nullable String cause,
        Volume lastHour,
        long openRecords,
        @Nullable Instant oldestOpenAt,
        List<Arrival> targets,
        @Nullable Capture capture) {
    /**
     * How far one target has come. A source has a lag once the target has seen a barrier. A stream has records in flight.
     *
     * @param catchUpSeconds absent while it is behind and not gaining
     * @param inFlight events that validation passed today or yesterday, and that the target has not reported
     */
    public record Arrival(
            String name,
            @Nullable Long lagSeconds,
            @Nullable Long catchUpSeconds,
            boolean stale,
            @Nullable Long inFlight) {}

    /**
     * What only a source has.
     *
     * @param tables how many have each status
     * @param troubledTables the first ten that have a cause of their own
     * @param syncs those that are not finished
     * @param reconciliation the latest whose verdict speaks for the whole source
     */
    public record Capture(
            SourceStatus.@Nullable Wal wal,
            Map<SourceStatus.Status, Long> tables,
            List<SourceStatus.Table> troubledTables,
            List<SyncReport> syncs,
            @Nullable Reconciliation reconciliation) {}

    boolean has(SourceStatus.Status other) {
        return status.equals(other.name());
    }
}
