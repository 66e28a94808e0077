package io.lazaret.store.repair;

import com.google.common.collect.Lists;
import io.lazaret.core.patch.Documents;
import io.lazaret.platform.crypto.Keyring;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.node.ObjectNode;

/**
 * The records of each repair, with the revision that it made of each. The revision is kept, so what is replayed is
 * what was previewed, however late that happens.
 */
@Repository
public class Members {
    private static final String SELECT =
            "select repair_id, record_id, added_at, standing, forecast, remark, rule_version from repair_member ";

    /**
     * One record in one repair.
     *
     * @param standing it came after the approval, and a standing repair took it
     */
    public record Member(
            long repairId,
            long recordId,
            Instant addedAt,
            boolean standing,
            Forecast forecast,
            @Nullable String remark,
            @Nullable String ruleVersion) {}

    public record Remark(Forecast forecast, String remark, long records) {}

    private final JdbcClient jdbc;
    private final Keyring keyring;

    Members(JdbcClient jdbc, Keyring keyring) {
        this.jdbc = jdbc;
        this.keyring = keyring;
    }

    public void add(long repairId, List<Outcome> outcomes, boolean standing) {
        for (List<Outcome> part : Lists.partition(outcomes, 5_000)) {
            jdbc.sql("""
                            insert into repair_member (repair_id, standing, record_id, forecast, remark, rule_version, input_hash, sealed_output)
                            select ?, ?, * from unnest(?::bigint[], ?::text[], ?::text[], ?::text[], ?::bytea[], ?::bytea[])""")
                    .params(
                            repairId,
                            standing,
                            part.stream()
                                    .mapToLong(outcome -> outcome.record().id())
                                    .toArray(),
                            part.stream()
                                    .map(outcome -> outcome.forecast().name())
                                    .toArray(String[]::new),
                            part.stream().map(Outcome::remark).toArray(String[]::new),
                            part.stream().map(Outcome::ruleVersion).toArray(String[]::new),
                            part.stream()
                                    .map(outcome ->
                                            outcome.record().payloadHash().bytes())
                                    .toArray(byte[][]::new),
                            part.stream()
                                    .map(outcome -> seal(repairId, outcome))
                                    .toArray(byte[][]::new))
                    .update();
        }
    }

    private byte @Nullable [] seal(long repairId, Outcome outcome) {
        byte[] output = outcome.output();
        return output == null
                ? null
                : keyring.seal(output, identity(repairId, outcome.record().id()));
    }

    /** The patched documents, still sealed, so that one that does not open stops no other. */
    public Map<Long, Supplier<ObjectNode>> outputs(long repairId, long[] recordIds) {
        var outputs = new HashMap<Long, Supplier<ObjectNode>>();
        jdbc.sql(
                        "select record_id, sealed_output from repair_member where repair_id = ? and record_id = any(?) and sealed_output is not null")
                .params(repairId, recordIds)
                .query(row -> {
                    long id = row.getLong(1);
                    byte[] sealed = row.getBytes(2);
                    outputs.put(
                            id, () -> Documents.read(keyring.open(sealed, identity(repairId, id)), ObjectNode.class));
                });
        return outputs;
    }

    /** What every repair has made of these records, by record. */
    public Map<Long, List<ObjectNode>> outputsOf(long[] recordIds) {
        var outputs = new HashMap<Long, List<ObjectNode>>();
        jdbc.sql(
                        "select repair_id, record_id, sealed_output from repair_member where record_id = any(?) and sealed_output is not null")
                .param(recordIds)
                .query(row -> {
                    outputs.computeIfAbsent(row.getLong(2), id -> new ArrayList<>())
                            .add(Documents.read(
                                    keyring.open(row.getBytes(3), identity(row.getLong(1), row.getLong(2))),
                                    ObjectNode.class));
                });
        return outputs;
    }

    /** The ids of the records that joined the repair. */
    public long[] joined(long repairId) {
        return ids(jdbc.sql(
                        "select record_id from repair_member where repair_id = ? and forecast in ('PASSES', 'STILL_FAILS')")
                .param(repairId));
    }

    /** Records of these groups that came after the repair was proposed, still wait, and have not met it yet. */
    public long[] unmet(Repair repair, Collection<Integer> groupIds, int limit) {
        return ids(jdbc.sql("""
                        select id from held_record r
                        where group_id = any(?) and status = 'QUARANTINED' and first_seen_at > ?
                          and not exists (select from repair_member where repair_id = ? and record_id = r.id)
                        limit ?""")
                .params(groupIds.toArray(Integer[]::new), Timestamp.from(repair.proposedAt()), repair.id(), limit));
    }

    public List<Member> ofRecord(long recordId) {
        return jdbc.sql(SELECT + "where record_id = ? order by repair_id")
                .param(recordId)
                .query(Member.class)
                .list();
    }

    public List<Member> ofRepair(long repairId, @Nullable Forecast forecast, long after, int limit) {
        return jdbc.sql(
                        SELECT
                                + "where repair_id = ? and record_id > ? and forecast = coalesce(?::text, forecast) order by record_id limit ?")
                .params(repairId, after)
                .param(forecast == null ? null : forecast.name())
                .param(limit)
                .query(Member.class)
                .list();
    }

    /** The commonest reasons why records do not simply pass. */
    public List<Remark> remarks(long repairId, int limit) {
        return jdbc.sql("""
                        select forecast, remark, count(*) as records from repair_member
                        where repair_id = ? and forecast <> 'PASSES' and remark is not null group by 1, 2 order by 3 desc, 2 limit ?""").params(repairId, limit).query(Remark.class).list();
    }

    /** How many later records a standing repair has mended. */
    public long standingUses(long repairId) {
        return jdbc.sql("select count(*) from repair_member where repair_id = ? and standing and forecast = 'PASSES'")
                .param(repairId)
                .query(Long.class)
                .single();
    }

    private static long[] ids(JdbcClient.StatementSpec query) {
        return query.query((row, number) -> row.getLong(1)).list().stream()
                .mapToLong(Long::longValue)
                .toArray();
    }

    private static String identity(long repairId, long recordId) {
        return "revision/1/" + repairId + "/" + recordId;
    }
}
