package io.lazaret.store.count;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Validation's counts by the minute. They commit with its offsets, so a crash neither loses nor repeats one. */
@Repository
public class ValidationCounts {
    /**
     * One sum.
     *
     * @param reason empty on the sum that counts records; a record with two reasons is in the sums of both
     */
    public record Count(String tableId, int ruleVersion, Outcome outcome, String reason, long records) {}

    private static final String SUMS =
            "select table_id, rule_version, outcome, reason, sum(records)::bigint as records from validation_count where source = ? and %s group by 1, 2, 3, 4 order by 1, 2, 3, 4";

    private final JdbcClient jdbc;
    private final CountMeters meters;

    ValidationCounts(JdbcClient jdbc, CountMeters meters) {
        this.jdbc = jdbc;
        this.meters = meters;
    }

    /** Joins the caller's transaction. Rows are taken in one order, so that replicas cannot deadlock. */
    @Transactional
    public void add(String source, Instant at, Tally tally) {
        List<Tally.Key> keys = List.copyOf(tally.counts().keySet());
        if (keys.isEmpty()) {
            return;
        }
        jdbc.sql("""
                        insert into validation_count as c (source, minute, table_id, batch, from_sync, rule_version, outcome, reason, day, records, schema_version)
                        select ?, ?, * from unnest(?::text[], ?::text[], ?::boolean[], ?::int[], ?::text[], ?::text[], ?::date[], ?::bigint[], ?::int[])
                        order by 3, 4, 5, 6, 7, 8, 9, 11
                        on conflict on constraint validation_count_pkey do update set records = c.records + excluded.records""")
                .params(
                        source,
                        minuteOf(at),
                        keys.stream().map(key -> key.scope().table().id()).toArray(String[]::new),
                        keys.stream().map(key -> key.scope().batch()).toArray(String[]::new),
                        keys.stream().map(key -> key.scope().fromSync()).toArray(Boolean[]::new),
                        keys.stream().mapToInt(key -> key.scope().ruleVersion()).toArray(),
                        keys.stream().map(key -> key.outcome().name()).toArray(String[]::new),
                        keys.stream().map(Tally.Key::reason).toArray(String[]::new),
                        keys.stream().map(key -> key.scope().day().toString()).toArray(String[]::new),
                        keys.stream()
                                .mapToLong(key -> requireNonNull(tally.counts().get(key))[0])
                                .toArray(),
                        keys.stream()
                                .mapToInt(key -> key.scope().schemaVersion())
                                .toArray())
                .update();
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                meters.add(source, tally);
            }
        });
    }

    /** The minutes from the one that holds {@code from} to the one that holds {@code to}, both included. */
    public List<Count> between(String source, Instant from, Instant to) {
        return jdbc.sql(SUMS.formatted("minute between ? and ?"))
                .params(source, minuteOf(from), minuteOf(to))
                .query(Count.class)
                .list();
    }

    public List<Count> ofBatch(String stream, String batch) {
        return jdbc.sql(SUMS.formatted("batch = ? and batch <> ''"))
                .params(stream, batch)
                .query(Count.class)
                .list();
    }

    private static OffsetDateTime minuteOf(Instant at) {
        return at.truncatedTo(ChronoUnit.MINUTES).atOffset(ZoneOffset.UTC);
    }
}
