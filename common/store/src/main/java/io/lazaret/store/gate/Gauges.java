package io.lazaret.store.gate;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** What gates measure. */
@Repository
public class Gauges {
    /** About what the rows and index entries of a held record take besides its payload. */
    private static final int BYTES_AROUND_A_PAYLOAD = 700;

    private final JdbcClient jdbc;

    Gauges(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** How many records each source has had counted since then. One that is idle is left out. */
    public Map<String, Long> activity(Collection<String> sources, Instant since) {
        return jdbc
                .sql(
                        "select source, sum(records) from validation_count where source = any (?) and minute >= ? group by 1")
                .params(sources.toArray(String[]::new), utc(since))
                .query((row, number) -> Map.entry(row.getString(1), row.getLong(2)))
                .list()
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /**
     * The minutes that begin at or after {@code from} and before {@code to}. A sync says nothing of today's quality, nor
     * do records that wait for a schema change, which are taken off the totals again.
     */
    public Sample sample(String source, Instant from, Instant to) {
        var judged = new LongAdder();
        List<Sample.Faults> faults = new ArrayList<>();
        jdbc.sql("""
                        select coalesce(nullif(reason, 'SCHEMA_CHANGED'), ''), rule_version, sum(counted), coalesce(sum(counted) filter (where outcome = 'HELD'), 0)
                from validation_count, lateral (select case reason when 'SCHEMA_CHANGED' then -records else records end) c (counted)
                        where source = ? and minute >= ? and minute < ? and not from_sync and outcome not in ('DUPLICATE', 'ALREADY_HELD', 'ERASED')
                        group by 1, 2 order by 1, 2""").params(source, utc(from), utc(to)).query(row -> {
            String reason = row.getString(1);
            if (reason.equals(Sample.ANY_HELD)) {
                judged.add(row.getLong(3));
            }
            faults.add(new Sample.Faults(reason, row.getInt(2), row.getLong(reason.equals(Sample.ANY_HELD) ? 4 : 3)));
        });
        return new Sample(judged.sum(), faults);
    }

    /** The space that a source's open records take, counting those held after the given time. It reads each of them. */
    public long heldBytes(String source, Instant after) {
        return jdbc.sql("""
                        select coalesce(sum(r.payload_bytes + ?), 0)
                        from held_group g join held_record r on r.group_id = g.id
                        where g.source = ? and r.status in ('QUARANTINED', 'PENDING_APPROVAL', 'APPROVED', 'REPLAYING') and r.first_seen_at > ?""")
                .params(BYTES_AROUND_A_PAYLOAD, source, utc(after))
                .query(Long.class)
                .single();
    }

    private static OffsetDateTime utc(Instant instant) {
        return instant.atOffset(ZoneOffset.UTC);
    }
}
