package io.lazaret.store.reconcile;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.pg.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reconciliations from request to end. Whatever ends one first stands. */
@Repository
public class ReconciliationRuns {
    private static final String SELECT =
            "select r.*, (select id from reconciliation where heals = r.id) as healed_by from reconciliation r where ";

    private final JdbcClient jdbc;

    ReconciliationRuns(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public long request(String source, List<String> tables, String requestedBy) {
        return jdbc.sql("insert into reconciliation (source, tables, requested_by) values (?, ?, ?) returning id")
                .params(source, tables.toArray(String[]::new), requestedBy)
                .query(Long.class)
                .single();
    }

    public void markAsHealing(long id, long heals, long syncId) {
        jdbc.sql("update reconciliation set heals = ?, sync_id = ? where id = ?")
                .params(heals, syncId, id)
                .update();
    }

    /** Whether this long has passed since all of the source was last asked for, or else since its first load. */
    public boolean isDue(String source, Duration every) {
        return jdbc.sql("""
                        select exists (select from source_state where source = :source and phase = 'STREAMING')
                           and not exists (select from reconciliation where source = :source and status = 'RUNNING')
                           and coalesce(
                               coalesce((select max(requested_at) from reconciliation where source = :source and tables = '{}'),
                                        (select min(requested_at) from sync_job where source = :source))
                                   + make_interval(secs => :seconds) <= now(),
                               false)""")
                .param("source", source)
                .param("seconds", every.toSeconds())
                .query(Boolean.class)
                .single();
    }

    public Reconciliation get(long id) {
        return select("id = ?", id).stream()
                .findFirst()
                .orElseThrow(() -> LazaretException.notFound(
                        "UNKNOWN_RECONCILIATION", "There is no reconciliation %d.".formatted(id)));
    }

    /** Keeps others from changing it until the caller's transaction ends. */
    public Reconciliation lock(long id) {
        jdbc.sql("select from reconciliation where id = ? for no key update")
                .param(id)
                .query(row -> {});
        return get(id);
    }

    /** Oldest first. */
    public List<Reconciliation> running() {
        return select("status = 'RUNNING' order by id");
    }

    public List<Reconciliation> newest(@Nullable String source, long before, int limit) {
        return source == null
                ? select("id < ? order by id desc limit ?", before, limit)
                : select("source = ? and id < ? order by id desc limit ?", source, before, limit);
    }

    public void start(long id) {
        jdbc.sql("update reconciliation set started_at = now() where id = ?")
                .param(id)
                .update();
    }

    public void expect(long id, int tableCount) {
        jdbc.sql("update reconciliation set table_count = ? where id = ?")
                .params(tableCount, id)
                .update();
    }

    public boolean finish(long id, Reconciliation.Verdict verdict, long unexplainedCount) {
        return end(id, "status = 'DONE', verdict = ?, unexplained_count = ?", verdict.name(), unexplainedCount);
    }

    public boolean fail(long id, String cause) {
        return end(id, "status = 'FAILED', cause = ?", cause);
    }

    private boolean end(long id, String assignments, Object... values) {
        return jdbc.sql("update reconciliation set ended_at = now(), " + assignments
                                + " where id = ? and status = 'RUNNING'")
                        .params(values)
                        .param(id)
                        .update()
                > 0;
    }

    private List<Reconciliation> select(String rest, Object... parameters) {
        return jdbc.sql(SELECT + rest)
                .params(parameters)
                .query(ReconciliationRuns::read)
                .list();
    }

    private static Reconciliation read(ResultSet row, int number) throws SQLException {
        String verdict = row.getString("verdict");
        return new Reconciliation(
                row.getLong("id"),
                row.getString("source"),
                Sql.texts(row, "tables"),
                row.getString("requested_by"),
                row.getTimestamp("requested_at").toInstant(),
                row.getObject("heals", Long.class),
                row.getObject("sync_id", Long.class),
                row.getObject("healed_by", Long.class),
                Reconciliation.Status.valueOf(row.getString("status")),
                Sql.instantOrNull(row, "started_at"),
                Sql.instantOrNull(row, "ended_at"),
                row.getInt("table_count"),
                verdict == null ? null : Reconciliation.Verdict.valueOf(verdict),
                row.getObject("unexplained_count", Long.class),
                row.getString("cause"));
    }
}
