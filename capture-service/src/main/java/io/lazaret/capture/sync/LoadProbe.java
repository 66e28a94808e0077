package io.lazaret.capture.sync;

import io.lazaret.capture.context.Capture;
import io.lazaret.platform.pg.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Sums up what a source shows of its load, and tells the throttle once a second. */
final class LoadProbe {
    private static final long ROUND_NANOS = Duration.ofSeconds(1).toNanos();

    private final Capture capture;
    private final Throttle throttle;
    private final List<Duration> latencies = new ArrayList<>();
    private long roundBegan = System.nanoTime();
    private long changesBefore;

    LoadProbe(Capture capture, Throttle throttle) {
        this.capture = capture;
        this.throttle = throttle;
    }

    void observe(Connection connection, boolean reading, Duration writeLatency, long changeCount) throws SQLException {
        if (!reading) {
            throttle.learnUsual(writeLatency);
            changesBefore = changeCount;
            return;
        }
        latencies.add(writeLatency);
        if (System.nanoTime() - roundBegan >= ROUND_NANOS) {
            Duration mean =
                    latencies.stream().reduce(Duration.ZERO, Duration::plus).dividedBy(latencies.size());
            double walShare = capture.stores()
                    .wal()
                    .of(capture.source())
                    .map(wal -> (double) wal.retainedBytes() / wal.budgetBytes())
                    .orElse(0.0);
            throttle.adapt(new Throttle.Load(mean, changeCount > changesBefore, standbyLag(connection), walShare));
            latencies.clear();
            changesBefore = changeCount;
            roundBegan = System.nanoTime();
        }
    }

    /** Zero for a user without {@code pg_monitor}, from whom the server hides it. */
    private static Duration standbyLag(Connection connection) throws SQLException {
        return Sql.query(connection, """
                        select coalesce(extract(epoch from max(flush_lag)), 0) from pg_stat_replication
                        where pid not in (select active_pid from pg_replication_slots where slot_type = 'logical' and active)""", row -> Duration.ofSeconds(row.getLong(1)))
                .get(0);
    }
}
