package io.lazaret.store.quarantine;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.version.Version;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Reads held records and moves them between statuses, many at a time. Whoever changes one locks it first, and always
 * in the order of the ids, so that bulk actions wait for each other and never deadlock.
 */
@Repository
public class HeldRecords {
    private static final String SELECT = """
            select id, group_id, status, event_id, version, revision, key_hash, payload_hash, receipt_key,
                   payload_bytes, attempts, repair_id, remark, first_seen_at, changed_at
            from held_record
            """;

    private final JdbcClient jdbc;
    private final Groups groups;

    HeldRecords(JdbcClient jdbc, Groups groups) {
        this.jdbc = jdbc;
        this.groups = groups;
    }

    public static long[] ids(Collection<HeldRecord> records) {
        return records.stream().mapToLong(HeldRecord::id).toArray();
    }

    public HeldRecord get(long id) {
        return find(new long[] {id}).stream()
                .findFirst()
                .orElseThrow(
                        () -> LazaretException.notFound("UNKNOWN_RECORD", "There is no held record %d.".formatted(id)));
    }

    public List<HeldRecord> find(long[] ids) {
        return select("where id = any(?) order by id", ids);
    }

    public List<HeldRecord> lock(long[] ids) {
        return select("where id = any(?) order by id for update", ids);
    }

    /** Every record that is held, or was sent, under one of these keys. */
    public List<HeldRecord> lockByKey(Collection<Hash> keys) {
        byte[][] hashes = Hash.array(keys);
        return select("where key_hash = any(?) or receipt_key = any(?) order by id for update", hashes, hashes);
    }

    /** Every record of the rows with these keys, oldest first. */
    public List<HeldRecord> findByKey(Collection<Hash> keys) {
        return select("where key_hash = any(?) order by id", (Object) Hash.array(keys));
    }

    /** The newest hundred with this key, event id or field value. */
    public List<HeldRecord> lookUp(Collection<Hash> hashes) {

        return select("""
                where id in (select id from held_record where key_hash = any(?)
                             union all select record_id from held_lookup where hash = any(?))
                order by id desc limit 100""", Hash.array(hashes), Hash.prefixes(hashes));
    }

    /** Records whose row the source has repeated since their repair was sent. They are taken off that list. */
    public List<HeldRecord> takeReplaysDue(int limit) {
        List<HeldRecord> due = select("where replay_due order by id limit ? for update", limit);
        if (!due.isEmpty()) {
            jdbc.sql("update held_record set replay_due = false where id = any(?)")
                    .param(ids(due))
                    .update();
        }
        return due;
    }

    /** Moves locked records, and binds them to a repair. */
    public void move(Transition transition, Collection<HeldRecord> records, long repairId) {
        move(transition, records, "repair_id = ?, remark = null", repairId);
    }

    /** Moves locked records, and says why. */
    public void move(Transition transition, Collection<HeldRecord> records, @Nullable String remark) {
        String effect = switch (transition) {
            case RELEASE, FAIL -> ", repair_id = null";
            case CLAIM -> ", revision = revision + 1, attempts = attempts + 1";
            case SUPERSEDE -> ", repair_id = case when status <> 'PENDING_APPROVAL' then repair_id end";
            case RETAKE -> ", replay_due = true";
            case ERASE -> ", replay_due = false";
            default -> "";
        };
        move(transition, records, "remark = ?::text" + effect, remark);
    }

    private void move(Transition transition, Collection<HeldRecord> records, String effect, @Nullable Object value) {
        if (records.isEmpty()) {
            return;
        }
        int moved = jdbc.sql("update held_record set status = ?, changed_at = now(), " + effect
                        + " where id = any(?) and status || '' = any(?)")
                .param(transition.to().name())
                .param(value)
                .params(ids(records), transition.from())
                .update();
        if (moved != records.size()) {
            throw new IllegalStateException(
                    "%s does not start where %d records are".formatted(transition, records.size() - moved));
        }
    }

    /** Counts one more try of locked records that are being replayed already. */
    public void countAttempt(Collection<HeldRecord> records) {
        if (!records.isEmpty()) {
            jdbc.sql("update held_record set attempts = attempts + 1 where id = any(?)")
                    .param(ids(records))
                    .update();
        }
    }

    private List<HeldRecord> select(String rest, Object... parameters) {
        return jdbc.sql(SELECT + rest).params(parameters).query(this::read).list();
    }

    private HeldRecord read(ResultSet row, int number) throws SQLException {
        Version version = Version.fromBytes(row.getBytes(5));
        var keyHash = new Hash(row.getBytes(7));
        byte[] receiptKey = row.getBytes(9);

        return new HeldRecord(
                row.getLong(1),
                groups.get(row.getInt(2)),
                Status.valueOf(row.getString(3)),
                row.getString(4),
                version,
                row.getInt(6),
                keyHash,
                new Hash(row.getBytes(8)),
                receiptKey == null ? keyHash : new Hash(receiptKey),
                row.getInt(10),
                row.getInt(11),
                row.getObject(12, Long.class),
                row.getString(13),
                row.getObject(14, OffsetDateTime.class).toInstant(),
                row.getObject(15, OffsetDateTime.class).toInstant());
    }
}
