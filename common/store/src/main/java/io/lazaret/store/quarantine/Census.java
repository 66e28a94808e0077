package io.lazaret.store.quarantine;

import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Counts and pages through held records, in a time that grows with the number of groups and not of records. */
@Repository
public class Census {
    public static final int TREND_HOURS = 24;

    /**
     * When a group's records came.
     *
     * @param perHour the last {@value #TREND_HOURS} hours, oldest first
     */
    public record Arrivals(Instant lastAt, List<Long> perHour) {}

    private final JdbcClient jdbc;
    private final Groups groups;

    Census(JdbcClient jdbc, Groups groups) {
        this.jdbc = jdbc;
        this.groups = groups;
    }

    /** The counts that are above zero. */
    public List<GroupTally> tallies(RecordFilter filter) {
        String batch = filter.sourceBatch();
        JdbcClient.StatementSpec query = batch == null
                ? jdbc.sql(
                        "select group_id, status, sum(records) from held_tally group by 1, 2 having sum(records) > 0")
                : jdbc.sql(
                                "select group_id, status, count(*) from held_payload join held_record on id = record_id where source_batch = ? group by 1, 2")
                        .param(batch);
        return query
                .query((row, number) ->
                        new GroupTally(groups.get(row.getInt(1)), Status.valueOf(row.getString(2)), row.getLong(3)))
                .list()
                .stream()
                .filter(tally -> filter.matches(tally.group()) && filter.matches(tally.status()))
                .toList();
    }

    /** The ids of the newest records below {@code before}, among those that the filter's tallies count. */
    public long[] newest(RecordFilter filter, List<GroupTally> tallies, long before, int limit) {
        return ids(filter, tallies, "<", before, "desc", limit);
    }

    public long[] oldest(RecordFilter filter, List<GroupTally> tallies, int limit) {
        return ids(filter, tallies, ">", 0, "asc", limit);
    }

    private long[] ids(
            RecordFilter filter, List<GroupTally> tallies, String side, long bound, String order, int limit) {
        // The row comparison keeps the planner on the group's index; by id alone it might walk the whole table.
        String sql = filter.sourceBatch() == null ? """
                select r.id from unnest(:groups::int[], :statuses::text[]) t (group_id, status), lateral (
                    select id from held_record h
                    where h.group_id = t.group_id and h.status = t.status and (h.status, h.id) %1$s (t.status, :bound)
                    order by id %2$s limit :limit) r
                order by 1 %2$s limit :limit""" : """
                select record_id from held_payload join held_record on id = record_id
                where source_batch = :batch and record_id %1$s :bound
                  and (group_id, status) in (select * from unnest(:groups::int[], :statuses::text[]))
                order by 1 %2$s limit :limit""";
        return jdbc
                .sql(sql.formatted(side, order))
                .param("groups", groupIds(tallies))
                .param("statuses", statuses(tallies))
                .param("batch", filter.sourceBatch())
                .param("bound", bound)
                .param("limit", limit)
                .query((row, number) -> row.getLong(1))
                .list()
                .stream()
                .mapToLong(Long::longValue)
                .toArray();
    }

    /** When the oldest of the counted records came, by group. */
    public Map<Integer, Instant> oldestByGroup(List<GroupTally> tallies) {
        var oldest = new HashMap<Integer, Instant>();
        jdbc.sql("""
                        select t.group_id, min(first_seen_at) from unnest(?::int[], ?::text[]) t (group_id, status), lateral (
                            select first_seen_at from held_record h
                            where h.group_id = t.group_id and h.status = t.status and (h.status, h.id) > (t.status, 0)
                            order by id limit 1) r
                        group by 1""").params(groupIds(tallies), statuses(tallies)).query(row -> {
            oldest.put(row.getInt(1), row.getTimestamp(2).toInstant());
        });
        return oldest;
    }

    public Map<Integer, Arrivals> arrivals(Collection<Integer> groupIds) {
        var arrivals = new HashMap<Integer, Arrivals>();
        jdbc.sql("""
                        select g.id,
                            (select last_at from held_arrival where group_id = g.id order by hour desc limit 1),
                            array(select coalesce(records, 0)
                                  from generate_series(?::int - 1, 0, -1) ago
                                  left join held_arrival on group_id = g.id and hour = date_trunc('hour', now(), 'UTC') - ago * interval '1 hour'
                                  order by ago desc)
                        from unnest(?::int[]) g (id)""").params(TREND_HOURS, groupIds.toArray(Integer[]::new)).query(row -> {
            arrivals.put(row.getInt(1), new Arrivals(row.getTimestamp(2).toInstant(), List.of((Long[])
                    row.getArray(3).getArray())));
        });
        return arrivals;
    }

    /** Folds the appended changes into one row for each group and status. The sums stay as they are. */
    public void compact() {
        jdbc.sql("""
                        with old as (
                            delete from held_tally
                            where pg_try_advisory_xact_lock(hashtext('held_tally'))
                              and (group_id, status) in (select group_id, status from held_tally group by 1, 2 having count(*) > 1)
                            returning *)
                        insert into held_tally select group_id, status, sum(records) from old group by 1, 2 having sum(records) <> 0""").update();
    }

    private static int[] groupIds(List<GroupTally> tallies) {
        return tallies.stream().mapToInt(tally -> tally.group().id()).toArray();
    }

    private static String[] statuses(List<GroupTally> tallies) {
        return tallies.stream().map(tally -> tally.status().name()).toArray(String[]::new);
    }
}
