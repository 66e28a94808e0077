package io.lazaret.store.job;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.text.Counts;
import io.lazaret.platform.pg.Sql;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.Status;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** Replay jobs from their start to their end. Callers bring the transaction. */
@Repository
public class ReplayJobs {
    public static final String KIND = "quarantine";

    private static final int LARGE = 100;
    private static final int TRIAL = 20;
    private static final JsonMapper JSON = new JsonMapper();
    private static final TypeReference<Map<TaskState, Long>> COUNTS = new TypeReference<>() {};
    private static final String LIVE_COUNTS =
            "(select coalesce(jsonb_object_agg(state, n), '{}') from (select state, count(*) n from replay_task where job_id = j.id group by 1) c)";

    public record Task(
            long recordId,
            TaskState state,
            int attempts,
            @Nullable String remark) {}

    private final JdbcClient jdbc;
    private final HeldRecords records;
    private final Audit audit;

    ReplayJobs(JdbcClient jdbc, HeldRecords records, Audit audit) {
        this.jdbc = jdbc;
        this.records = records;
        this.audit = audit;
    }

    /** Queues those of these locked records that are approved and in no other replay, and lists the rest as skipped. */
    public long start(List<HeldRecord> locked, @Nullable Long repairId, String actor, int rate) {
        long id = jdbc.sql(
                        "insert into replay_job (repair_id, requested_by, status, rate, sources) values (?::bigint, ?, 'RUNNING', ?, ?) returning id")
                .param(repairId)
                .params(
                        actor,
                        rate,
                        locked.stream()
                                .map(record -> record.cause().source())
                                .distinct()
                                .toArray(String[]::new))
                .query(Long.class)
                .single();
        Set<Long> busy = active(locked);
        String[] skips =
                locked.stream().map(record -> whyNot(record, repairId, busy)).toArray(String[]::new);
        jdbc.sql("""
                        insert into replay_task (job_id, record_id, remark, state, due_at)
                        select ?, id, remark, case when remark is null then 'QUEUED' else 'SKIPPED' end, case when remark is null then now() end
                        from unnest(?::bigint[], ?::text[]) t (id, remark)""").params(id, HeldRecords.ids(locked), skips).update();
        long queued = Arrays.stream(skips).filter(Objects::isNull).count();
        if (queued > LARGE) {
            beginTrial(id, locked, skips);
        }
        audit.record(
                actor, "REPLAY_STARTED", subject(id), "%d queued, %d skipped".formatted(queued, skips.length - queued));
        return id;
    }

    private static @Nullable String whyNot(HeldRecord record, @Nullable Long repairId, Set<Long> busy) {
        if (busy.contains(record.id())) {
            return "It is in another replay.";
        }
        if (record.status() != Status.APPROVED) {
            return "It is %s, and only an approved record is replayed.".formatted(record.status());
        }
        return repairId == null || repairId.equals(record.repairId()) ? null : "It has another repair now.";
    }

    /** The few are spread over the job, and are ones that the preview expects to pass wherever there are such. */
    private void beginTrial(long id, List<HeldRecord> locked, @Nullable String[] skips) {
        long[] queued = IntStream.range(0, skips.length)
                .filter(i -> skips[i] == null)
                .mapToLong(i -> locked.get(i).id())
                .toArray();
        long[] spread = IntStream.range(0, LARGE)
                .mapToLong(i -> queued[(int) ((long) i * queued.length / LARGE)])
                .toArray();
        jdbc.sql("""
                        update replay_task set trial = true where job_id = ? and record_id = any(array(
                            select r.id from held_record r left join repair_member m on (m.repair_id, m.record_id) = (r.repair_id, r.id)
                            where r.id = any(?) order by m.forecast <> 'PASSES', hashint8(r.id) limit ?))""").params(id, spread, TRIAL).update();
        jdbc.sql("update replay_job set status = 'TRYING' where id = ?")
                .param(id)
                .update();
    }

    /** Those of these records that some replay is busy with. */
    public Set<Long> active(List<HeldRecord> candidates) {
        return Set.copyOf(jdbc.sql("select record_id from replay_task where record_id = any(?) and due_at is not null")
                .param(HeldRecords.ids(candidates))
                .query((row, number) -> row.getLong(1))
                .list());
    }

    /** Ends what has not been tried. Those records stay approved, and a record on its way arrives. */
    public void cancel(long id, String actor) {
        jdbc.sql("select from replay_job where id = ? for update")
                .param(id)
                .query()
                .listOfRows();
        ReplayJob job = get(id);
        if (!job.mayBeCancelled()) {
            throw LazaretException.conflict(
                    "REPLAY_ENDED",
                    "Replay %d is %s already, so there is nothing to cancel.".formatted(id, job.status()));
        }
        halt(id, ReplayJob.State.CANCELLED, "Cancelled by %s.".formatted(actor), actor);
    }

    private void halt(long id, ReplayJob.State state, String cause, String actor) {
        List<HeldRecord> untriedRecords = lockRecords(id, "due_at is not null").stream()
                .filter(record -> record.status() == Status.APPROVED)
                .toList();
        int untried = jdbc.sql(
                        "update replay_task set state = 'CANCELLED', due_at = null where job_id = ? and due_at is not null and record_id = any(?)")
                .params(id, HeldRecords.ids(untriedRecords))
                .update();
        endTrial(id, state, cause);
        audit.record(actor, "REPLAY_" + state, subject(id), Counts.text(untried, "record") + " not tried");
    }

    private void endTrial(long id, ReplayJob.State state, @Nullable String cause) {
        jdbc.sql("update replay_task set trial = false where job_id = ? and trial and due_at is not null")
                .param(id)
                .update();
        jdbc.sql("update replay_job set status = ?, cause = ?::text where id = ?")
                .param(state.name())
                .param(cause)
                .param(id)
                .update();
    }

    private List<HeldRecord> lockRecords(long id, String condition) {
        return records.lock(jdbc
                .sql("select record_id from replay_task where job_id = ? and " + condition)
                .param(id)
                .query((row, number) -> row.getLong(1))
                .list()
                .stream()
                .mapToLong(Long::longValue)
                .toArray());
    }

    public List<Long> unfinished() {
        return jdbc.sql("select id from replay_job where finished_at is null")
                .query((row, number) -> row.getLong(1))
                .list();
    }

    /** Ends the job's trial once most of it is decided, and the job once no task is active. Says whether it did either. */
    public boolean advance(long id) {
        Optional<String> status = jdbc.sql(
                        "select status from replay_job where id = ? and finished_at is null for update skip locked")
                .param(id)
                .query(String.class)
                .optional();
        if (status.isEmpty()) {
            return false;
        }
        if (status.get().equals(ReplayJob.State.TRYING.name())) {
            return judgeTrial(id);
        }
        return jdbc.sql(
                                "update replay_job j set finished_at = now(), status = replace(status, 'RUNNING', 'DONE'), final_counts = "
                                        + LIVE_COUNTS
                                        + " where id = ? and not exists (select from replay_task where job_id = j.id and due_at is not null)")
                        .param(id)
                        .update()
                > 0;
    }

    private boolean judgeTrial(long id) {
        List<Task> decided = jdbc.sql(
                        "select record_id, state, attempts, remark from replay_task where job_id = ? and trial and due_at is null")
                .param(id)
                .query(Task.class)
                .list();
        List<Task> failed = decided.stream()
                .filter(task -> task.state() == TaskState.FAILED)
                .toList();
        if (failed.size() * 2 >= TRIAL) {
            String cause =
                    "%d of the first %d records failed, so the rest were not tried and stay approved. The first: %s"
                            .formatted(failed.size(), TRIAL, failed.get(0).remark());
            halt(id, ReplayJob.State.STOPPED, cause, Audit.SYSTEM);
            return true;
        }
        if ((decided.size() - failed.size()) * 2 > TRIAL) {
            lockRecords(id, "trial and due_at is not null");
            endTrial(id, ReplayJob.State.RUNNING, null);
            return true;
        }
        return false;
    }

    public ReplayJob get(long id) {
        return select("where id = ?", id).stream()
                .findFirst()
                .orElseThrow(() -> LazaretException.notFound("UNKNOWN_REPLAY", "There is no replay %d.".formatted(id)));
    }

    public List<ReplayJob> newest(long before, int limit) {
        return select("where id < ? order by id desc limit ?", before, limit);
    }

    public List<ReplayJob> ofRepair(long repairId, int limit) {
        return select("where repair_id = ? order by id desc limit ?", repairId, limit);
    }

    public List<Task> tasks(long id, @Nullable TaskState state, long after, int limit) {
        return jdbc.sql("""
                        select record_id, state, attempts, remark from replay_task
                        where job_id = ? and record_id > ? and state = coalesce(?::text, state) order by record_id limit ?""")
                .params(id, after)
                .param(state == null ? null : state.name())
                .param(limit)
                .query(Task.class)
                .list();
    }

    private static String subject(long id) {
        return "replay:" + id;
    }

    private List<ReplayJob> select(String rest, Object... parameters) {
        return jdbc.sql("select *, coalesce(final_counts, " + LIVE_COUNTS + ") as counts from replay_job j " + rest)
                .params(parameters)
                .query(ReplayJobs::read)
                .list();
    }

    private static ReplayJob read(ResultSet row, int number) throws SQLException {
        var counts = new EnumMap<TaskState, Long>(TaskState.class);
        Arrays.stream(TaskState.values()).forEach(state -> counts.put(state, 0L));
        counts.putAll(JSON.readValue(row.getString("counts"), COUNTS));

        return new ReplayJob(
                row.getLong("id"),
                KIND,
                row.getObject("repair_id", Long.class),
                List.of((String[]) row.getArray("sources").getArray()),
                row.getString("requested_by"),
                row.getTimestamp("requested_at").toInstant(),
                ReplayJob.State.valueOf(row.getString("status")),
                row.getString("cause"),
                row.getInt("rate"),
                Sql.instantOrNull(row, "finished_at"),
                counts.values().stream().mapToLong(Long::longValue).sum(),
                counts);
    }
}
