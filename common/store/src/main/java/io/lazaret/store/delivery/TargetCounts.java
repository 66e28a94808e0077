package io.lazaret.store.delivery;

import java.time.LocalDate;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The store's copy of the counts that targets commit with their rows. It is at most a few seconds behind. */
@Repository
public class TargetCounts {
    /** The batch under which a source's repaired rows are counted, since validation has counted them as held. */
    public static final String REPAIRED_ROWS = "repairs";
    /**
     * The records that are counted together.
     *
     * @param day of capture or intake, in UTC
     * @param batch empty for a source's changes and for repaired events
     * @param synced READs, which are counted apart from changes
     */
    public record Scope(LocalDate day, String batch, boolean synced) {}

    private final JdbcClient jdbc;

    TargetCounts(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Takes a running total, so it may be told more than once and in any order. */
    public void record(String target, String source, Scope scope, TargetTally total) {
        jdbc.sql("""
                insert into target_count as c (source, batch, target, day, synced, applied, superseded, duplicate, refused)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?)
                on conflict (source, batch, target, day, synced) do update
                set applied = greatest(c.applied, excluded.applied), superseded = greatest(c.superseded, excluded.superseded),
                    duplicate = greatest(c.duplicate, excluded.duplicate), refused = greatest(c.refused, excluded.refused)""")
                .params(
                        source,
                        scope.batch(),
                        target,
                        scope.day(),
                        scope.synced(),
                        total.applied(),
                        total.superseded(),
                        total.duplicate(),
                        total.refused())
                .update();
    }

    public boolean hasAny(String source, String target) {
        return jdbc.sql("select exists (select from target_count where source = ? and target = ?)")
                .params(source, target)
                .query(Boolean.class)
                .single();
    }

    /** By target, over all days. The empty batch is the changes of a source, without its READs. */
    public Map<String, TargetTally> ofBatch(String source, String batch) {
        var tallies = new TreeMap<String, TargetTally>();
        jdbc.sql(
                        "select target, applied, superseded, duplicate, refused from target_count where source = ? and batch = ? and not synced")
                .params(source, batch)
                .query(row -> {
                    tallies.merge(
                            row.getString(1),
                            new TargetTally(row.getLong(2), row.getLong(3), row.getLong(4), row.getLong(5)),
                            TargetTally::plus);
                });
        return tallies;
    }
}
