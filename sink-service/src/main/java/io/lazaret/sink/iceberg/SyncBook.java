package io.lazaret.sink.iceberg;

import io.lazaret.core.event.Marker;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The markers of one table that have come on some partitions, and wait for the others. */
record SyncBook(CommitLog log, TableName table) {
    void started(Marker marker) {
        log.sql(
                        "insert into lake_sync values (?, ?, ?, ?, ?) on conflict do nothing",
                        table.id(),
                        marker.syncId(),
                        marker.floor().toBytes(),
                        marker.at().atOffset(ZoneOffset.UTC))
                .update();
    }

    int ended(Marker marker, int partition) {
        return log.sql(
                        """
                insert into lake_sync as s values (?, ?, ?, ?, ?, array[?]) on conflict (reader, table_id, sync_id, floor)
                do update set ended_on = array_remove(s.ended_on, excluded.ended_on[1]) || excluded.ended_on
                returning case when swept then 0 else cardinality(ended_on) end""",
                        table.id(),
                        marker.syncId(),
                        marker.floor().toBytes(),
                        marker.at().atOffset(ZoneOffset.UTC),
                        partition)
                .query(Integer.class)
                .single();
    }

    void swept(Marker marker) {
        log.sql(
                        "update lake_sync set swept = true where reader = ? and table_id = ? and sync_id = ? and floor = ?",
                        table.id(),
                        marker.syncId(),
                        marker.floor().toBytes())
                .update();
    }

    /** The lowest floor of a sync that the table's own floor has not overtaken. */
    Optional<Version> lowestRunning(Version floor) {
        return log.sql(
                        "select floor from lake_sync where reader = ? and table_id = ? and not swept and floor >= ? order by 1 limit 1",
                        table.id(),
                        floor.toBytes())
                .query((row, number) -> Version.fromBytes(row.getBytes(1)))
                .optional();
    }

    NavigableMap<Version, Instant> pendingTruncates(Version floor) {
        var pending = new TreeMap<Version, Instant>();
        log.sql(
                        "select floor, floor_at from lake_sync where reader = ? and table_id = ? and sync_id = 0 and not swept and floor > ?",
                        table.id(),
                        floor.toBytes())
                .query(row -> {
                    pending.put(
                            Version.fromBytes(row.getBytes(1)),
                            row.getObject(2, OffsetDateTime.class).toInstant());
                });
        return pending;
    }
}
