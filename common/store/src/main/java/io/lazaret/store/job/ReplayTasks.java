package io.lazaret.store.job;

import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.Status;
import io.lazaret.store.quarantine.Transition;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** The leases of replay workers, timed by the store's clock alone. */
@Repository
@Transactional
public class ReplayTasks {
    private record Job(long id, boolean trying, int rate) {}

    private final JdbcClient jdbc;
    private final HeldRecords records;

    ReplayTasks(JdbcClient jdbc, HeldRecords records) {
        this.jdbc = jdbc;
        this.records = records;
    }

    /** Takes due records of the job that has waited longest, and never waits for a lock. */
    public Optional<Claim> claim(int limit, Duration lease) {
        return jdbc.sql("""
                        select id, status = 'TRYING' as trying, rate from replay_job j
                        where finished_at is null and next_claim_at <= now() and exists (
                            select from replay_task where job_id = j.id and trial = (j.status = 'TRYING') and due_at <= now())
                        order by next_claim_at limit 1 for update skip locked""").query(Job.class).optional().flatMap(job -> claim(job, Math.min(limit, job.rate()), lease));
    }

    private Optional<Claim> claim(Job job, int limit, Duration lease) {
        long token = jdbc.sql("select nextval('replay_lease_token')")
                .query(Long.class)
                .single();
        var attempts = new HashMap<Long, Integer>();
        jdbc.sql("""
                        update replay_task set state = 'LEASED', token = :token, attempts = attempts + 1,
                                               due_at = now() + :millis * interval '1 millisecond'
                        where job_id = :job and record_id = any(array(
                            select t.record_id from replay_task t, lateral (
                                select from held_record where id = t.record_id for update skip locked) r
                            where t.job_id = :job and t.trial = :trying and t.due_at <= now()
                            order by t.due_at limit :limit for update of t skip locked))
                        returning record_id, attempts""")
                .param("token", token)
                .param("millis", lease.toMillis())
                .param("job", job.id())
                .param("trying", job.trying())
                .param("limit", limit)
                .query(row -> {
                    attempts.put(row.getLong(1), row.getInt(2));
                });
        jdbc.sql("update replay_job set next_claim_at = now() + ?::float8 / rate * interval '1 second' where id = ?")
                .params(attempts.size(), job.id())
                .update();
        if (attempts.isEmpty()) {
            return Optional.empty();
        }
        long[] ids = attempts.keySet().stream().mapToLong(Long::longValue).toArray();
        List<HeldRecord> taken = records.find(ids);
        records.move(Transition.CLAIM, withStatus(taken, Status.APPROVED), null);
        records.countAttempt(withStatus(taken, Status.REPLAYING));
        return Optional.of(new Claim(job.id(), token, records.find(ids), attempts));
    }

    private static List<HeldRecord> withStatus(List<HeldRecord> all, Status status) {
        return all.stream().filter(record -> record.status() == status).toList();
    }

    public void renew(Claim claim, Duration lease) {
        update(claim, owned(claim, claim.records()), "due_at = now() + ? * interval '1 millisecond'", lease.toMillis());
    }

    /** Kafka has them, so only receipts are missing. */
    public void sent(Claim claim, Collection<HeldRecord> published) {
        update(
                claim,
                owned(claim, published),
                "state = 'SENT', token = null, due_at = 'infinity', remark = ?::text",
                (Object) null);
    }

    /** Sends records back to quarantine. */
    public void fail(Claim claim, Collection<HeldRecord> failed, String why) {
        records.move(Transition.FAIL, owned(claim, failed), why);
    }

    /** Gives records up for a while. Waiting out an outage costs them no attempt. */
    public void postpone(Claim claim, Collection<HeldRecord> waiting, Duration pause, String why, boolean outage) {
        update(
                claim,
                owned(claim, waiting),
                "state = 'QUEUED', token = null, due_at = now() + ? * interval '1 millisecond', remark = ?, attempts = attempts - ?",
                pause.toMillis(),
                why,
                outage ? 1 : 0);
    }

    /** Their repair reached a target, which refused it. They are locked, and about to be closed. */
    public void refused(Collection<HeldRecord> locked, String why) {
        jdbc.sql(
                        "update replay_task set state = 'FAILED', due_at = null, token = null, remark = ? where record_id = any(?) and due_at is not null")
                .params(why, HeldRecords.ids(locked))
                .update();
    }

    /** Those that are still this worker's, locked until the transaction ends. */
    public List<HeldRecord> owned(Claim claim, Collection<HeldRecord> candidates) {
        if (candidates.isEmpty()) {
            return List.of();
        }
        long[] ids = HeldRecords.ids(candidates);
        List<HeldRecord> locked = records.lock(ids);
        Set<Long> mine = Set.copyOf(
                jdbc.sql("select record_id from replay_task where job_id = ? and record_id = any(?) and token = ?")
                        .params(claim.jobId(), ids, claim.token())
                        .query((row, number) -> row.getLong(1))
                        .list());
        return locked.stream().filter(record -> mine.contains(record.id())).toList();
    }

    private void update(Claim claim, List<HeldRecord> owned, String changes, @Nullable Object... values) {
        if (!owned.isEmpty()) {
            jdbc.sql("update replay_task set " + changes + " where job_id = ? and record_id = any(?)")
                    .params(values)
                    .params(claim.jobId(), HeldRecords.ids(owned))
                    .update();
        }
    }
}
