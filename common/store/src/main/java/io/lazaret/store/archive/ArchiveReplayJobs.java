package io.lazaret.store.archive;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.event.KeyBounds;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.platform.kafka.ReplayMark;
import io.lazaret.platform.pg.Sql;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.delivery.TargetCounts;
import io.lazaret.store.job.ReplayJob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;
import tools.jackson.databind.json.JsonMapper;

/**
 * Replays from the archive.
 *
 * <pre>
 * RUNNING → DONE
 *    ⇅
 * STOPPED, CANCELLED
 * </pre>
 */
@Repository
public class ArchiveReplayJobs {
    private static final JsonMapper JSON = new JsonMapper();

    /**
     * What a worker needs to go on.
     *
     * @param doneOffsets how far it is in the first segment after {@code afterSegment}
     */
    public record Work(ArchiveReplay job, SegmentQuery query, Offsets end, long afterSegment, List<Long> doneOffsets) {}

    private final JdbcClient jdbc;
    private final Keyring keyring;
    private final TargetCounts targetCounts;
    private final Audit audit;

    ArchiveReplayJobs(JdbcClient jdbc, Keyring keyring, TargetCounts targetCounts, Audit audit) {
        this.jdbc = jdbc;
        this.keyring = keyring;
        this.targetCounts = targetCounts;
        this.audit = audit;
    }

    @Transactional
    public long start(SegmentQuery query, List<String> gapOf, @Nullable Integer rate, String actor) {
        long id = jdbc.sql("select nextval('replay_job_id_seq')")
                .query(Long.class)
                .single();
        ArchiveScope scope = query.scope();
        KeyBounds keys = scope.keys();
        Offsets end = requireNonNull(query.below());
        jdbc.sql("""
                insert into archive_replay (id, source, gap_of, topic_id, end_offsets, requested_by,
                                            table_id, key_column, sealed_bounds, time_from, time_to, from_barrier, rate)
                values (?, ?, ?, ?, ?, ?, ?::text, ?::text, ?::bytea, ?::timestamptz, ?::timestamptz, ?::bytea, ?::int)""")
                .params(id, scope.source(), gapOf.toArray(String[]::new), end.topicId(), end.array(), actor)
                .param(scope.table() == null ? null : scope.table().id())
                .param(keys == null ? null : keys.range().column())
                .param(keys == null ? null : keyring.seal(JSON.writeValueAsBytes(keys), identity(id)))
                .param(scope.from() == null ? null : Manifest.text(scope.from()))
                .param(scope.to() == null ? null : Manifest.text(scope.to()))
                .param(query.fromBarrier() == null ? null : query.fromBarrier().toBytes())
                .param(rate)
                .update();
        audit.record(
                actor,
                "REPLAY_STARTED",
                subject(id),
                "From the archive of %s: %s"
                        .formatted(scope.source(), gapOf.isEmpty() ? scope : "the gap of " + String.join(", ", gapOf)));
        return id;
    }

    public List<Long> running() {
        return jdbc.sql("select id from archive_replay where status = 'RUNNING' order by id")
                .query((row, number) -> row.getLong(1))
                .list();
    }

    public Work work(long id) {
        ArchiveReplay job = find(id).orElseThrow();
        return jdbc.sql("select * from archive_replay where id = ?")
                .param(id)
                .query((row, number) -> {
                    byte[] bounds = row.getBytes("sealed_bounds");
                    byte[] barrier = row.getBytes("from_barrier");
                    var end = new Offsets(row.getString("topic_id"), Offsets.list(row, "end_offsets"));
                    var scope = new ArchiveScope(
                            job.source(),
                            job.table() == null ? null : TableName.parse(job.table()),
                            bounds == null ? null : JSON.readValue(keyring.open(bounds, identity(id)), KeyBounds.class),
                            job.timeFrom(),
                            job.timeTo(),
                            null);
                    return new Work(
                            job,
                            new SegmentQuery(scope, barrier == null ? null : Version.fromBytes(barrier), end, null),
                            end,
                            row.getLong("after_segment"),
                            Offsets.list(row, "done_offsets"));
                })
                .single();
    }

    public void plan(long id, long segments) {
        jdbc.sql("update archive_replay set segments = ? where id = ? and segments is null")
                .params(segments, id)
                .update();
    }

    /** Says why a running job waits, or that it no longer does. The answer is whether it is still running. */
    public boolean note(long id, @Nullable String cause) {
        return jdbc.sql("update archive_replay set cause = ?::text where id = ? and status = 'RUNNING'")
                        .param(cause)
                        .param(id)
                        .update()
                > 0;
    }

    /** Counts move with the position, so a worker that dies counts nothing twice. */
    public void advance(long id, long[] doneOffsets, ArchiveReplay.Counts more) {
        jdbc.sql(
                        "update archive_replay set done_offsets = ?, sent = sent + ?, repaired = repaired + ?, held = held + ?, dropped = dropped + ? where id = ?")
                .params(doneOffsets, more.sent(), more.repaired(), more.held(), more.dropped(), id)
                .update();
    }

    public void finishSegment(long id, long segmentId) {
        jdbc.sql(
                        "update archive_replay set after_segment = ?, done_offsets = '{}', segments_done = segments_done + 1 where id = ?")
                .params(segmentId, id)
                .update();
    }

    /** Says whether it was running. */
    @Transactional
    public boolean end(long id, ReplayJob.State state, @Nullable String cause, String actor) {
        boolean ended = jdbc.sql(
                                "update archive_replay set status = ?, cause = ?::text, finished_at = now() where id = ? and status = 'RUNNING'")
                        .param(state.name())
                        .param(cause)
                        .param(id)
                        .update()
                > 0;
        if (ended) {
            audit.record(actor, "REPLAY_" + state, subject(id), Objects.requireNonNullElse(cause, ""));
        }
        return ended;
    }

    /** Says whether it was stopped or cancelled. */
    @Transactional
    public boolean resume(long id, String actor) {
        boolean resumed = jdbc.sql(
                                "update archive_replay set status = 'RUNNING', cause = null, finished_at = null where id = ? and status in ('STOPPED', 'CANCELLED')")
                        .param(id)
                        .update()
                > 0;
        if (resumed) {
            audit.record(actor, "REPLAY_RESUMED", subject(id), "");
        }
        return resumed;
    }

    public Optional<ArchiveReplay> find(long id) {
        return select("where id = ?", id).stream().findFirst();
    }

    public List<ArchiveReplay> newest(long before, int limit) {
        return select("where id < ? order by id desc limit ?", before, limit);
    }

    private List<ArchiveReplay> select(String rest, Object... parameters) {
        List<ArchiveReplay> jobs = jdbc.sql("select * from archive_replay " + rest)
                .params(parameters)
                .query(ArchiveReplayJobs::read)
                .list();
        jobs.forEach(job -> job.targets().putAll(targetCounts.ofBatch(job.source(), ReplayMark.batchOf(job.id()))));
        return jobs;
    }

    private static ArchiveReplay read(ResultSet row, int number) throws SQLException {
        var counts = new ArchiveReplay.Counts(
                row.getLong("sent"), row.getLong("repaired"), row.getLong("held"), row.getLong("dropped"));
        return new ArchiveReplay(
                row.getLong("id"),
                ArchiveReplay.KIND,
                row.getString("source"),
                row.getString("table_id"),
                row.getString("key_column"),
                Sql.instantOrNull(row, "time_from"),
                Sql.instantOrNull(row, "time_to"),
                List.of((String[]) row.getArray("gap_of").getArray()),
                row.getString("requested_by"),
                row.getTimestamp("requested_at").toInstant(),
                ReplayJob.State.valueOf(row.getString("status")),
                row.getString("cause"),
                row.getObject("rate", Integer.class),
                Sql.instantOrNull(row, "finished_at"),
                row.getObject("segments", Long.class),
                row.getLong("segments_done"),
                counts.total(),
                counts,
                new TreeMap<>());
    }

    private static String identity(long id) {
        return "replay-bounds/1/" + id;
    }

    private static String subject(long id) {
        return "replay:" + id;
    }
}
