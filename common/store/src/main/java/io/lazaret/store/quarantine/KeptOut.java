package io.lazaret.store.quarantine;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.Message;
import io.lazaret.core.mask.Trimmed;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Rulebook;
import io.lazaret.store.archive.RawInput;
import io.lazaret.store.contract.Contracts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.json.JsonMapper;

/** Takes the values of fields with {@code store: false} out of records on their way in, and remembers which. */
@Repository
public class KeptOut {
    private final JdbcClient jdbc;
    private final Contracts contracts;

    KeptOut(JdbcClient jdbc, Contracts contracts) {
        this.jdbc = jdbc;
        this.contracts = contracts;
    }

    /** What the store may have of each record's message, in their order. */
    List<Message> trim(long[] ids, List<Arrival> arrivals) {
        Rulebook rules = contracts.current();
        var messages = new ArrayList<Message>(ids.length);
        var trimmed = new LinkedHashMap<Long, Trimmed>();
        for (int i = 0; i < ids.length; i++) {
            Message message = arrivals.get(i).withheld().message();
            RuleChain chain = message instanceof Change change
                    ? rules.forTable(change.source(), change.table())
                    : rules.forStream(message.source()).orElse(RuleChain.NONE);
            Trimmed cut = Trimmed.of(message, chain).orElse(null);
            messages.add(cut == null ? message : cut.message());
            if (cut != null) {
                trimmed.put(ids[i], cut);
            }
        }
        if (!trimmed.isEmpty()) {
            remember(trimmed);
        }
        return messages;
    }

    private void remember(Map<Long, Trimmed> trimmed) {
        jdbc.sql("""
                insert into held_kept_out select * from unnest(?::bigint[], ?::text[], ?::timestamptz[], ?::jsonb[])
                on conflict (record_id) do update set raw_time = excluded.raw_time, fields = excluded.fields""")
                .params(
                        trimmed.keySet().toArray(Long[]::new),
                        trimmed.values().stream()
                                .map(cut -> cut.message().source())
                                .toArray(String[]::new),
                        trimmed.values().stream()
                                .map(cut -> RawInput.timeOf(cut.message()).toString())
                                .toArray(String[]::new),
                        trimmed.values().stream()
                                .map(cut -> JsonMapper.shared().writeValueAsString(cut.fields()))
                                .toArray(String[]::new))
                .update();
    }

    /** The fields that each record lacks. A whole record is left out. */
    public Map<Long, List<String>> of(Collection<HeldRecord> records) {
        var fields = new HashMap<Long, List<String>>();
        jdbc.sql("select record_id, fields from held_kept_out where record_id = any(?)")
                .param(HeldRecords.ids(records))
                .query(row -> {
                    fields.put(
                            row.getLong(1), List.of(JsonMapper.shared().readValue(row.getString(2), String[].class)));
                });
        return fields;
    }

    public List<String> of(HeldRecord record) {
        return of(List.of(record)).getOrDefault(record.id(), List.of());
    }
}
