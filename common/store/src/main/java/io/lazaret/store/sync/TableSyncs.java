package io.lazaret.store.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.event.KeyRange;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.platform.pg.Sql;
import io.lazaret.store.sync.TableSync.Status;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Table syncs and their moves from status to status. A move that finds another status does nothing. */
@Repository
public class TableSyncs {
    private static final String SELECT =
            "select s.*, j.paused from table_sync s join sync_job j on j.id = s.job_id where ";
    private static final String WHOLE = "range_column is null and not shape_only";

    private final JdbcClient jdbc;

    private final Keyring keyring;

    TableSyncs(JdbcClient jdbc, Keyring keyring) {
        this.jdbc = jdbc;
        this.keyring = keyring;
    }

    /** A sync that somebody wants. A whole one takes the place of the table's unfinished ones. */
    @Transactional
    public void add(long jobId, String source, TableName table, @Nullable KeyRange range) {
        insert(jobId, source, table, SyncScope.of(range), false);
    }

    /** A sync without which the targets are wrong. */
    @Transactional
    public void require(long jobId, String source, TableName table, SyncScope scope) {
        insert(jobId, source, table, scope, true);
    }

    /** Begins a sync again from a new floor. */
    @Transactional
    public void restart(String source, TableSync sync, SyncScope scope) {
        endUnsent(Status.REPLACED, "id = ?", sync.id())
                .forEach(required -> insert(sync.jobId(), source, sync.table(), scope, required));
    }

    private void insert(long jobId, String source, TableName table, SyncScope scope, boolean required) {
        boolean replacesRequired = scope instanceof SyncScope.Whole
                && endUnsent(Status.REPLACED, "source = ? and table_id = ?", source, table.id())
                        .contains(true);
        KeyRange range = scope instanceof SyncScope.Range ranged ? ranged.range() : null;
        jdbc.sql("""
                        insert into table_sync (job_id, source, table_id, required, range_column, range_from, range_to, shape_only)
                        values (?, ?, ?, ?, ?, ?, ?, ?)""")
                .params(jobId, source, table.id(), required || replacesRequired)
                .params(
                        range == null
                                ? new Object[3]
                                : new Object[] {range.column(), seal(jobId, range.from()), seal(jobId, range.to())})
                .param(scope instanceof SyncScope.Shape)
                .update();
    }

    /** In a new epoch, floors of the old one mean nothing. */
    public void replaceStarted(String source) {
        endUnsent(Status.REPLACED, "source = ? and status = 'READING'", source);
    }

    /** The job of a whole sync of the table that has yet to finish reading. */
    public Optional<Long> unsentJobOf(String source, TableName table) {
        return jdbc.sql(
                        "select job_id from table_sync where source = ? and table_id = ? and status in ('WAITING', 'READING') and %s limit 1"
                                .formatted(WHOLE))
                .params(source, table.id())
                .query(Long.class)
                .optional();
    }

    public void cancelJob(long jobId) {
        endUnsent(Status.CANCELLED, "job_id = ?", jobId);
    }

    public void cancelTable(String source, TableName table) {
        endUnsent(Status.CANCELLED, "source = ? and table_id = ?", source, table.id());
    }

    /** Says of each sync that it ended whether it was required. */
    private List<Boolean> endUnsent(Status status, String condition, Object... parameters) {
        return jdbc.sql("""
                        with ended as (
                            update table_sync set status = ?, ended_at = now()
                            where status in ('WAITING', 'READING') and %s returning id, required),
                        dropped as (delete from sync_chunk where sync_id in (select id from ended))
                        select required from ended""".formatted(condition))
                .param(status.name())
                .params(parameters)
                .query(Boolean.class)
                .list();
    }

    /** The tables whose required sync was cancelled, and that no whole one has loaded since. */
    public List<TableName> leftIncomplete(String source) {
        return jdbc.sql("""
                        select distinct table_id from table_sync c
                        where source = ? and status = 'CANCELLED' and required and not exists (
                            select from table_sync where (source, table_id) = (c.source, c.table_id) and id > c.id and status = 'DONE' and %s)""".formatted(WHOLE))
                .param(source)
                .query((row, number) -> TableName.parse(row.getString(1)))
                .list();
    }

    /** Small tables first. */
    public List<TableSync> open(String source) {
        return jdbc.sql(SELECT + "s.source = ? and status in ('WAITING', 'READING', 'SENT') order by slots_total, s.id")
                .param(source)
                .query(this::read)
                .list();
    }

    public List<TableSync> ofJob(long jobId) {
        return jdbc.sql(SELECT + "job_id = ? order by table_id, s.id")
                .param(jobId)
                .query(this::read)
                .list();
    }

    /** Says whether the sync was still waiting. Its chunks must be added in the same transaction. */
    public boolean begin(long id, TableSync.Start start) {
        return jdbc.sql("""
                        update table_sync set status = 'READING', floor = ?, floor_at = ?, schema_version = ?, layout = ?, targets = ?
                        where id = ? and status = 'WAITING'""")
                        .params(
                                start.floor().toBytes(),
                                Timestamp.from(start.floorAt()),
                                start.schemaVersion(),
                                start.layout())
                        .param(start.targets().toArray(String[]::new))
                        .param(id)
                        .update()
                > 0;
    }

    public void markSent(long id) {
        jdbc.sql("update table_sync set status = 'SENT' where id = ? and status = 'READING'")
                .param(id)
                .update();
    }

    /** Ends the sent syncs that have reached those of their targets that still exist, and returns their ids. */
    public List<Long> endArrived(String source, Set<String> targets) {
        return jdbc.sql("""
                        update table_sync s set status = 'DONE', ended_at = now()
                        where source = ? and status = 'SENT' and not exists (
                            select from unnest(s.targets) t
                            where t = any (?) and not exists (select from sync_arrival where sync_id = s.id and target = t))
                        returning id""")
                .param(source)
                .param(targets.toArray(String[]::new))
                .query(Long.class)
                .list();
    }

    /** A later whole sync of the table makes these needless, and their markers may have been lost in a gap. */
    public void replaceSentBefore(String source, TableSync done) {
        jdbc.sql(
                        "update table_sync set status = 'REPLACED', ended_at = now() where source = ? and table_id = ? and status = 'SENT' and id < ?")
                .params(source, done.table().id(), done.id())
                .update();
    }

    /** The ends of a range are keys, and keys are payload. */
    private byte[] seal(long jobId, String end) {
        return keyring.seal(end.getBytes(UTF_8), rangeIdentity(jobId));
    }

    private String unseal(ResultSet row, String end) throws SQLException {
        return new String(keyring.open(row.getBytes(end), rangeIdentity(row.getLong("job_id"))), UTF_8);
    }

    private static String rangeIdentity(long jobId) {
        return "sync-range/1/" + jobId;
    }

    private TableSync read(ResultSet row, int number) throws SQLException {
        byte[] floor = row.getBytes("floor");
        return new TableSync(
                row.getLong("id"),
                row.getLong("job_id"),
                TableName.parse(row.getString("table_id")),
                scope(row),
                Status.valueOf(row.getString("status")),
                row.getBoolean("paused"),
                floor == null
                        ? null
                        : new TableSync.Start(
                                Version.fromBytes(floor),
                                row.getTimestamp("floor_at").toInstant(),
                                row.getInt("schema_version"),
                                row.getString("layout"),
                                Sql.texts(row, "targets")),
                new TableSync.Progress(
                        row.getLong("slots_total"),
                        row.getLong("slots_read"),
                        row.getLong("rows_read"),
                        row.getLong("bytes_read"),
                        Sql.instantOrNull(row, "started_at"),
                        Sql.instantOrNull(row, "ended_at")));
    }

    private SyncScope scope(ResultSet row) throws SQLException {

        String column = row.getString("range_column");
        return row.getBoolean("shape_only")
                ? new SyncScope.Shape()
                : SyncScope.of(
                        column == null
                                ? null
                                : new KeyRange(column, unseal(row, "range_from"), unseal(row, "range_to")));
    }
}
