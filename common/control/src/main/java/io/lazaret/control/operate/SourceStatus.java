package io.lazaret.control.operate;

import io.lazaret.core.version.Lsn;
import io.lazaret.store.source.WalUsage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source as an operator sees it.
 *
 * @param cause why it is not live, and what to do about it
 * @param capturedThrough every change that the source had committed by this time is in Kafka
 */
public record SourceStatus(
        String name,
        Status status,
        @Nullable String cause,
        boolean pausedByOperator,
        @Nullable Instant capturedThrough,
        @Nullable Wal wal,
        List<Target> targets,
        List<Table> tables) {

    public enum Status {
        SYNCING,
        /** Every sync is done and in the targets. */
        LIVE,
        /** Something is out of reach. It goes on by itself once that is mended. */
        RETRYING,
        PAUSED,
        HALTED,
        RETIRING,
        RETIRED,
        /** Only of a table, whose changes wait in quarantine for the decision on a schema change. */
        HELD,
        /** Only of a table. */
        REFUSED
    }

    /**
     * The log that the source keeps for its slot.
     *
     * @param lagBytes what is written and not yet in Kafka
     * @param secondsToBudget absent while the retained log does not grow
     */
    public record Wal(
            String slot,
            String restartLsn,
            String confirmedFlushLsn,
            String currentLsn,
            long retainedBytes,
            long lagBytes,
            long budgetBytes,
            long growthBytesPerSecond,
            @Nullable Long secondsToBudget,
            Instant measuredAt) {

        static Wal of(String slot, WalUsage usage) {
            return new Wal(
                    slot,
                    Lsn.format(usage.restartLsn()),
                    Lsn.format(usage.confirmedLsn()),
                    Lsn.format(usage.currentLsn()),
                    usage.retainedBytes(),
                    usage.lagBytes(),
                    usage.budgetBytes(),
                    usage.bytesPerSecond(),
                    usage.timeToBudget().map(Duration::toSeconds).orElse(null),
                    usage.measuredAt());
        }
    }

    /** A target has every streamed change that the source had committed by this time. */
    public record Target(String name, @Nullable Instant completeThrough) {}

    /**
     * One table that the source's globs match.
     *
     * @param leftOut its generated columns
     */
    public record Table(
            String name, Status status, @Nullable String cause, String targetName, List<String> leftOut) {}
}
