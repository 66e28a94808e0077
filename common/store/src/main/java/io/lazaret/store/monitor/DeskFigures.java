package io.lazaret.store.monitor;

import io.lazaret.store.quarantine.GroupTally;
import io.lazaret.store.quarantine.Status;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** How long records wait in quarantine, and what becomes of them. */
@Repository
public class DeskFigures {
    public static final List<Integer> PERCENTILES = List.of(50, 90, 99);

    private static final double MOST_RECORDS_READ = 20_000;

    private final JdbcClient jdbc;

    DeskFigures(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** The ages in seconds at {@link #PERCENTILES} of the counted records, or none. Of very many, a sample is read. */
    public List<Double> ages(List<GroupTally> tallies) {
        double share = MOST_RECORDS_READ
                / tallies.stream().mapToLong(GroupTally::records).sum();
        String sample = share >= 1 ? "" : "tablesample system (:percent) repeatable (1)";
        return jdbc.sql("""
                        select extract(epoch from now() - unnest(percentile_disc(:shares::float8[]) within group (order by first_seen_at desc)))::float8
                        from held_record %s where group_id = any (:groups) and status = any (:statuses)""".formatted(sample))
                .param(
                        "shares",
                        PERCENTILES.stream()
                                .mapToDouble(percent -> percent / 100.0)
                                .toArray())
                .param("percent", 100 * share)
                .param(
                        "groups",
                        tallies.stream()
                                .mapToInt(tally -> tally.group().id())
                                .distinct()
                                .toArray())
                .param(
                        "statuses",
                        tallies.stream()
                                .map(tally -> tally.status().name())
                                .distinct()
                                .toArray(String[]::new))
                .query((row, number) -> row.getDouble(1))
                .list();
    }

    /** By how they ended, the records of the replays that finished in the last day. */
    public Map<String, Long> replayedLately() {
        var counts = new TreeMap<String, Long>();
        jdbc.sql("""
                        select key, sum(value::bigint) from replay_job, jsonb_each_text(final_counts)
                        where finished_at > now() - interval '1 day' group by 1""").query(row -> {
            counts.put(row.getString(1), row.getLong(2));
        });
        return counts;
    }

    /** Records that were held on some days, by why and by where they stand now. {@code target} is the one that refused them. */
    public record Fate(
            String table, String reasonCodes, @Nullable String target, Status status, long records) {}

    /** Both days are included. */
    public List<Fate> fates(String source, LocalDate from, LocalDate to) {
        return jdbc.sql("""
                        select g.table_id as "table", array_to_string(g.reason_codes, ', ') as reason_codes, nullif(g.target, '') as target, r.status, count(*) as records
                        from held_group g join held_record r on r.group_id = g.id
                        where g.source = ? and r.first_seen_at >= ? and r.first_seen_at < ?
                        group by 1, 2, 3, 4 order by 5 desc, 1, 2, 3, 4""")
                .params(
                        source,
                        from.atStartOfDay().atOffset(ZoneOffset.UTC),
                        to.plusDays(1).atStartOfDay().atOffset(ZoneOffset.UTC))
                .query(Fate.class)
                .list();
    }
}
