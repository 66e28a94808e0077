package io.lazaret.store.monitor;

import io.lazaret.platform.config.LazaretProperties;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** How far the configured targets are behind the configured sources, now and over the last week, by the store's clock. */
@Repository
public class Lags {
    private static final String CURRENT = """
            select source, target, complete_through, greatest(0, extract(epoch from now() - complete_through)) as seconds,
                case when spent_seconds >= 1 then faded(covered_seconds, now() - moved_at)
                    / (faded(spent_seconds, now() - moved_at) + extract(epoch from now() - moved_at)) end as pace
            from target_progress p
            where source = any (?) and target = any (?)
              and not exists (select from source_state where source = p.source and phase = 'RETIRED')""";

    private final JdbcClient jdbc;
    private final String[] sources;
    private final String[] targets;

    Lags(JdbcClient jdbc, LazaretProperties properties) {
        this.jdbc = jdbc;
        this.sources = properties.sources().keySet().toArray(String[]::new);
        this.targets = properties.targets().keySet().toArray(String[]::new);
    }

    /** A target that has not seen a barrier of a source yet is left out. */
    public List<Lag> current() {
        return jdbc.sql(CURRENT + " order by 1, 2")
                .params(sources, targets)
                .query(Lag.class)
                .list();
    }

    public void sample() {
        jdbc.sql("""
                        insert into lag_sample as s
                        select source, target, date_trunc('minute', now()), seconds from (%s) c
                        on conflict (source, target, minute) do update set worst_lag_seconds = excluded.worst_lag_seconds
                        where s.worst_lag_seconds < excluded.worst_lag_seconds""".formatted(CURRENT)).params(sources, targets).update();
    }

    /** The worst lag in seconds, by the start of each step that has a sample. */
    public Map<Instant, Double> worst(Collection<String> names, Instant from, Duration step) {
        var worst = new HashMap<Instant, Double>();
        jdbc.sql("""
                        select date_bin(make_interval(secs => :step), minute, :from), max(worst_lag_seconds) from lag_sample
                        where source = any (:sources) and target = any (:targets) and minute >= :from group by 1""")
                .param("step", step.toSeconds())
                .param("from", from.atOffset(ZoneOffset.UTC))
                .param("sources", names.toArray(String[]::new))
                .param("targets", targets)
                .query(row -> {
                    worst.put(row.getTimestamp(1).toInstant(), row.getDouble(2));
                });
        return worst;
    }

    public void forgetOld() {
        jdbc.sql("delete from lag_sample where minute < now() - interval '8 days'")
                .update();
    }
}
