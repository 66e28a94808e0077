package io.lazaret.store.archive;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.event.RawUri;
import io.lazaret.core.schema.TableName;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.RecordKeys;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** What quarantine and the batches know of raw records. */
@Repository
public class RawReferences {
    /** A batch by its URI. */
    public record BatchId(String stream, String id) {}

    private final JdbcClient jdbc;
    private final RecordKeys keys;
    private final HeldRecords records;

    RawReferences(JdbcClient jdbc, RecordKeys keys, HeldRecords records) {
        this.jdbc = jdbc;
        this.keys = keys;
        this.records = records;
    }

    /** The held records of these changes or lines, open or closed, by their id and newest first. */
    public Map<String, List<HeldRecord>> heldRecords(String source, TableName table, List<String> eventIds) {
        if (!jdbc.sql("select exists (select from held_group where source = ? and table_id = ?)")
                .params(source, table.id())
                .query(Boolean.class)
                .single()) {
            return Map.of();
        }
        var byHash = new HashMap<Long, String>();
        eventIds.forEach(id -> byHash.put(keys.lookupOf(id).prefix(), id));
        var eventsOf = new HashMap<Long, Set<String>>();
        jdbc.sql("select record_id, hash from held_lookup where hash = any(?)")
                .param(byHash.keySet().toArray(Long[]::new))
                .query(row -> {
                    eventsOf.computeIfAbsent(row.getLong(1), id -> new HashSet<>())
                            .add(requireNonNull(byHash.get(row.getLong(2))));
                });
        var found = new HashMap<String, List<HeldRecord>>();
        records.find(eventsOf.keySet().stream().mapToLong(Long::longValue).toArray()).stream()
                .filter(record -> record.cause().source().equals(source))
                .sorted(Comparator.comparingLong(HeldRecord::id).reversed())
                .forEachOrdered(record -> requireNonNull(eventsOf.get(record.id()))
                        .forEach(id -> found.computeIfAbsent(id, unused -> new ArrayList<>())
                                .add(record)));
        return found;
    }

    /** The first record that was held under this URI. */
    public Optional<HeldRecord> heldRecord(RawUri uri) {
        return jdbc.sql("select record_id from held_payload where raw_uri = ? order by record_id limit 1")
                .param(uri.toString())
                .query(Long.class)
                .optional()
                .map(records::get);
    }

    /** A topic's batches share a URI, and the first stands for them all. */
    public Optional<BatchId> batch(String batchUri) {
        return jdbc.sql("select stream, id from intake_batch where uri = ? order by position limit 1")
                .param(batchUri)
                .query(BatchId.class)
                .optional();
    }
}
