package io.lazaret.store.quarantine;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Moves records that were held before any rule saw them to the groups of the rules that they turn out to fail. */
@Repository
public class Refiling {
    private final JdbcClient jdbc;
    private final RecordKeys keys;
    private final Groups groups;

    Refiling(JdbcClient jdbc, RecordKeys keys, Groups groups) {
        this.jdbc = jdbc;
        this.keys = keys;
        this.groups = groups;
    }

    /** Takes locked records by their ids. Their payloads stay as they are. */
    public void refile(Map<Long, Withheld> failing) {
        if (failing.isEmpty()) {
            return;
        }
        List<Map.Entry<Long, Withheld>> moves = List.copyOf(failing.entrySet());
        var groupIds = new HashMap<Cause, Integer>();
        jdbc.sql("""
                with moved as (select * from unnest(?::bigint[], ?::int[], ?::text[]) m (id, group_id, reasons)),
                     records as (update held_record r set group_id = m.group_id, changed_at = now() from moved m where r.id = m.id),
                     payloads as (update held_payload set reasons = m.reasons from moved m where record_id = m.id)
                insert into held_arrival as a
                select group_id, date_trunc('hour', now(), 'UTC'), count(*), now() from moved group by 1 order by 1
                on conflict (group_id, hour) do update set records = a.records + excluded.records, last_at = excluded.last_at""")
                .params(
                        moves.stream().mapToLong(Map.Entry::getKey).toArray(),
                        moves.stream()
                                .map(Map.Entry::getValue)
                                .mapToInt(withheld -> groupIds.computeIfAbsent(
                                        Arrival.of(withheld, keys).cause(), cause -> groups.idFor(cause, withheld)))
                                .toArray(),
                        moves.stream()
                                .map(move -> Reasons.write(move.getValue().reasons()))
                                .toArray(String[]::new))
                .update();
    }
}
