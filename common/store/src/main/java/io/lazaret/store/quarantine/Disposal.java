package io.lazaret.store.quarantine;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** The two ways out of quarantine's tables. An erasure leaves a record's digests, and retention leaves nothing. */
@Repository
public class Disposal {
    private final JdbcClient jdbc;
    private final HeldRecords records;

    Disposal(JdbcClient jdbc, HeldRecords records) {
        this.jdbc = jdbc;
        this.records = records;
    }

    /** Some of a source's records that still have a payload, oldest first. */
    public List<HeldRecord> unerased(String source, long after) {
        return records.find(ids(jdbc.sql("""
                        select id from held_record
                        where id > ? and status <> 'ERASED' and group_id in (select id from held_group where source = ?)
                        order by id limit 5000""").params(after, source)));
    }

    /** A replay that has one of them in hand loses its lease on it. */
    @Transactional
    public void erase(long erasureId, List<HeldRecord> chosen) {
        List<HeldRecord> locked = records.lock(HeldRecords.ids(chosen)).stream()
                .filter(record -> Transition.ERASE.startsAt(record.status()))
                .toList();
        long[] ids = HeldRecords.ids(locked);
        records.move(Transition.ERASE, locked, "Erasure %d removed it.".formatted(erasureId));
        update(
                "update held_payload set sealed_message = '', sealed_repeat = null, sealed_key = null where record_id = any(?)",
                ids);
        update("update repair_member set sealed_output = null where record_id = any(?)", ids);
        update("delete from held_lookup where record_id = any(?)", ids);
        jdbc.sql("insert into erased_record select ?, unnest(?::bigint[])")
                .params(erasureId, ids)
                .update();
    }

    /** Some records that were settled before the limit, and are under no legal hold. */
    public List<HeldRecord> settledBefore(Instant limit, Instant now) {
        return records.find(ids(jdbc.sql("""
                        select id from held_record
                        where group_id in (select id from held_group where source not in (select source from legally_held))
                            and status in ('REPLAYED', 'SUPERSEDED', 'DROPPED', 'ERASED') and changed_at < ?
                            and (kept_until is null or kept_until < ?)
                        limit 10000""").params(limit.atOffset(ZoneOffset.UTC), now.atOffset(ZoneOffset.UTC))));
    }

    @Transactional
    public void keep(List<HeldRecord> chosen, Instant until) {
        jdbc.sql("update held_record set kept_until = ? where id = any(?)")
                .params(until.atOffset(ZoneOffset.UTC), HeldRecords.ids(records.lock(HeldRecords.ids(chosen))))
                .update();
    }

    /** Deletes those that have not changed since they were read, and says how many. */
    @Transactional
    public int delete(List<HeldRecord> chosen) {
        var asRead = Set.copyOf(chosen);
        List<HeldRecord> locked = records.lock(HeldRecords.ids(chosen)).stream()
                .filter(asRead::contains)
                .toList();
        long[] ids = HeldRecords.ids(locked);
        for (String table : List.of(
                "held_payload", "held_lookup", "repair_member", "replay_task", "erased_record", "record_guess")) {
            update("delete from " + table + " where record_id = any(?)", ids);
        }
        update("""
                with gone as (delete from held_record where id = any(?) returning group_id, status)
                insert into held_tally select group_id, status, -count(*) from gone group by 1, 2""", ids);
        jdbc.sql("""
                        delete from receipt c using unnest(?::text[], ?::bytea[]) k (source, key_hash)
                        where (c.source, c.key_hash) = (k.source, k.key_hash)
                            and not exists (select from held_record r where r.key_hash = k.key_hash)
                            and not exists (select from held_record r where r.receipt_key = k.key_hash)""")
                .params(
                        locked.stream().map(record -> record.cause().source()).toArray(String[]::new),
                        Hash.array(locked.stream().map(HeldRecord::receiptKey).toList()))
                .update();
        return ids.length;
    }

    private void update(String sql, long[] ids) {
        jdbc.sql(sql).param(ids).update();
    }

    private static long[] ids(JdbcClient.StatementSpec query) {
        return query.query((row, number) -> row.getLong(1)).list().stream()
                .mapToLong(Long::longValue)
                .toArray();
    }
}
