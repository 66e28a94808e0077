package io.lazaret.store.source;

import java.sql.Timestamp;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The latest measure of each source's retained log. */
@Repository
public class WalUsages {
    private final JdbcClient jdbc;

    WalUsages(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public void save(String source, WalUsage usage) {
        jdbc.sql("""
                        insert into source_wal values (?, ?, ?, ?, ?, ?, ?)
                        on conflict (source) do update
                        set restart_lsn = excluded.restart_lsn, confirmed_lsn = excluded.confirmed_lsn, current_lsn = excluded.current_lsn,
                            budget_bytes = excluded.budget_bytes, bytes_per_second = excluded.bytes_per_second, measured_at = excluded.measured_at""")
                .params(
                        source,
                        usage.restartLsn(),
                        usage.confirmedLsn(),
                        usage.currentLsn(),
                        usage.budgetBytes(),
                        usage.bytesPerSecond(),
                        Timestamp.from(usage.measuredAt()))
                .update();
    }

    public Optional<WalUsage> of(String source) {
        return jdbc.sql("select * from source_wal where source = ?")
                .param(source)
                .query(WalUsage.class)
                .optional();
    }

    public void forget(String source) {
        jdbc.sql("delete from source_wal where source = ?").param(source).update();
    }
}
