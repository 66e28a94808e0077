package io.lazaret.store.sync;

import io.lazaret.store.lease.Lease;
import io.lazaret.store.lease.Leases;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** What each sync has left to read. */
@Repository
public class Chunks {
    private final JdbcClient jdbc;
    private final Leases leases;

    Chunks(JdbcClient jdbc, Leases leases) {
        this.jdbc = jdbc;
        this.leases = leases;
    }

    /** Adds a stretch, cut into chunks of the given length. */
    public void add(Chunk stretch, long slotsPerChunk) {
        jdbc.sql("""
                        with added as (
                            insert into sync_chunk
                            select :sync, :part, slot, least(slot + :step, :end) from generate_series(:first, :end - 1, :step) slot)
                        update table_sync set slots_total = slots_total + :end - :first where id = :sync""")
                .param("sync", stretch.syncId())
                .param("part", stretch.partOid())
                .param("first", stretch.firstSlot())
                .param("end", stretch.endSlot())
                .param("step", slotsPerChunk)
                .update();
    }

    public List<Chunk> next(long syncId, int limit) {
        return jdbc.sql("select * from sync_chunk where sync_id = ? order by part_oid, first_slot limit ?")
                .params(syncId, limit)
                .query(Chunk.class)
                .list();
    }

    /** For a chunk that was too large or too slow to read. */
    public void halve(Chunk chunk) {
        jdbc.sql("""
                        with first_half as (
                            update sync_chunk set end_slot = :middle
                            where (sync_id, part_oid, first_slot, end_slot) = (:sync, :part, :first, :end) returning *)
                        insert into sync_chunk select sync_id, part_oid, :middle, :end from first_half""")
                .param("sync", chunk.syncId())
                .param("part", chunk.partOid())
                .param("first", chunk.firstSlot())
                .param("end", chunk.endSlot())
                .param("middle", chunk.firstSlot() + chunk.slots() / 2)
                .update();
    }

    /** Call it once Kafka has acknowledged the chunk's rows. */
    @Transactional
    public void finish(Lease lease, Chunk chunk, long rows, long bytes) {
        leases.renew(lease);
        // The sync's row first, in the order in which a cancellation takes its locks.
        jdbc.sql("select from table_sync where id = ? for update")
                .param(chunk.syncId())
                .query()
                .listOfRows();
        jdbc.sql("""
                        with done as (
                            delete from sync_chunk where (sync_id, part_oid, first_slot, end_slot) = (?, ?, ?, ?) returning *)
                        update table_sync
                        set slots_read = slots_read + end_slot - first_slot, rows_read = rows_read + ?, bytes_read = bytes_read + ?,
                            started_at = coalesce(started_at, now())
                        from done where id = done.sync_id""")
                .params(chunk.syncId(), chunk.partOid(), chunk.firstSlot(), chunk.endSlot(), rows, bytes)
                .update();
    }
}
