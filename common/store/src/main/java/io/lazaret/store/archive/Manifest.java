package io.lazaret.store.archive;

import com.google.common.collect.Iterators;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.version.Version;
import io.lazaret.platform.archive.SegmentFile;
import io.lazaret.platform.kafka.TopicBatch;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** The list of the archive's segments. A segment is in the archive exactly when it is listed here. */
@Repository
public class Manifest {
    private static final int PAGE = 100;

    /**
     * One source's share of the archive.
     *
     * @param firstTime the earliest source time of a record in it
     */
    public record Summary(
            String source,
            long segments,
            long records,
            long sizeBytes,
            long rawBytes,
            @Nullable Instant firstTime,
            @Nullable Instant lastTime) {}

    private final JdbcClient jdbc;
    private final Extents extents;

    Manifest(JdbcClient jdbc, Extents extents) {
        this.jdbc = jdbc;
        this.extents = extents;
    }

    /** Call it before the file is written. If the segment is then never added, {@link #strays} names the file. */
    void announce(String name) {
        jdbc.sql("insert into archive_stray values (?, now() + interval '1 hour')")
                .param(name)
                .update();
    }

    /** Call it in the transaction that moves the archive's offsets over this stretch, after {@link Extents#extend}. */
    public void add(String source, SegmentFile file, Contents contents, TopicBatch stretch) {
        adopt(file);
        var from = new long[stretch.topic().partitions()];
        var to = new long[from.length];
        for (TopicBatch.Advance advance : stretch.advances()) {
            from[advance.partition()] = advance.from();
            to[advance.partition()] = advance.to();
        }
        Set<Contents.Key> keys = contents.parts.keySet();
        Collection<Contents.Part> parts = contents.parts.values();
        jdbc.sql("""
                with part (table_id, batch_uri, first_time, last_time, first_line, last_line) as (
                    select * from unnest(?::text[], ?::text[], ?::timestamptz[], ?::timestamptz[], ?::bigint[], ?::bigint[])),
                segment as (
                    insert into archive_segment (source, name, size_bytes, sha256, records, raw_bytes, topic_id,
                                                 from_offsets, to_offsets, barrier, first_time, last_time)
                    select ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, min(first_time), max(last_time) from part returning id)
                insert into archive_part select id, part.* from segment, part""")
                .params(
                        keys.stream().map(key -> key.table().id()).toArray(String[]::new),
                        keys.stream().map(Contents.Key::batchUri).toArray(String[]::new),
                        parts.stream()
                                .map(part -> part.firstTime == null ? null : text(part.firstTime))
                                .toArray(String[]::new),
                        parts.stream()
                                .map(part -> part.lastTime == null ? null : text(part.lastTime))
                                .toArray(String[]::new),
                        parts.stream().mapToLong(part -> part.firstLine).toArray(),
                        parts.stream().mapToLong(part -> part.lastLine).toArray())
                .params(source, file.name(), file.sizeBytes(), file.sha256(), contents.records(), contents.rawBytes())
                .params(
                        stretch.topic().id(),
                        from,
                        to,
                        extents.highestBarrier(source).toBytes())
                .update();
    }

    /** Lists a new file in the place of the segment's old one, which is then due to be deleted. Joins the caller's transaction. */
    public void replace(Segment segment) {
        SegmentFile file = segment.file();
        adopt(file);
        // Where retention has taken the segment meanwhile, the new file is the one left over.
        String leftOver = jdbc.sql("select name from archive_segment where id = ? for update")
                .param(segment.id())
                .query(String.class)
                .optional()
                .orElse(file.name());
        jdbc.sql(
                        "update archive_segment set name = ?, size_bytes = ?, sha256 = ?, records = ?, raw_bytes = ? where id = ?")
                .params(
                        file.name(),
                        file.sizeBytes(),
                        file.sha256(),
                        segment.records(),
                        segment.rawBytes(),
                        segment.id())
                .update();
        jdbc.sql("insert into archive_stray values (?, now())").param(leftOver).update();
    }

    private void adopt(SegmentFile file) {
        if (jdbc.sql("delete from archive_stray where name = ? and delete_after > clock_timestamp()")
                        .param(file.name())
                        .update()
                == 0) {
            throw LazaretException.conflict(
                    "SEGMENT_ABANDONED",
                    "Writing %s took so long that it may have been cleared away. Its records are read again."
                            .formatted(file.name()));
        }
    }

    /** Every time is cut alike, so that no rounding can leave a segment out of a query. */
    static String text(Instant time) {
        return time.truncatedTo(ChronoUnit.MICROS).toString();
    }

    /** Oldest first, fetched as they are needed. */
    public Iterable<Segment> segments(SegmentQuery query, long afterId) {
        return () -> Iterators.concat(Stream.iterate(
                        page(query, afterId),
                        page -> !page.isEmpty(),
                        page -> page.size() < PAGE
                                ? List.of()
                                : page(query, page.get(PAGE - 1).id()))
                .map(List::iterator)
                .iterator());
    }

    private List<Segment> page(SegmentQuery query, long afterId) {
        var parameters = new ArrayList<Object>(List.of(afterId));
        return jdbc.sql("select * from archive_segment s where id > ? and " + query.where(parameters)
                        + " order by id limit " + PAGE)
                .params(parameters)
                .query((row, number) -> new Segment(
                        row.getLong("id"),
                        new SegmentFile(row.getString("name"), row.getInt("size_bytes"), row.getString("sha256")),
                        row.getLong("records"),
                        row.getLong("raw_bytes"),
                        new Offsets(row.getString("topic_id"), Offsets.list(row, "to_offsets"))))
                .list();
    }

    public long count(SegmentQuery query) {
        var parameters = new ArrayList<Object>();
        return jdbc.sql("select count(*) from archive_segment s where " + query.where(parameters))
                .params(parameters)
                .query(Long.class)
                .single();
    }

    /** The file that the segment has now. Empty once it has expired. */
    public Optional<SegmentFile> fileOf(Segment segment) {
        return jdbc.sql("select name, size_bytes, sha256 from archive_segment where id = ?")
                .param(segment.id())
                .query(SegmentFile.class)
                .optional();
    }

    public List<Summary> summaries() {
        return jdbc.sql("""
                select source, count(*) as segments, sum(records)::bigint as records, sum(size_bytes) as size_bytes,
                       sum(raw_bytes)::bigint as raw_bytes, min(first_time) as first_time, max(last_time) as last_time
                from archive_segment group by source order by source""").query(Summary.class).list();
    }

    /** Takes some segments that were written before the limit off the list, and says how many. A running replay or a legal hold keeps its source's, and an open record those with its unstored fields. */
    @Transactional
    public int expire(Instant limit) {
        record Expired(String source, Offsets end, Version barrier) {}
        List<Expired> expired = jdbc.sql("""
                with expired as (
                    delete from archive_segment where id = any(array(
                        select id from archive_segment s where written_at < ?::timestamptz
                                  and not exists (
                                      select from held_kept_out k join held_record r on r.id = k.record_id
                                      where k.source = s.source and k.raw_time between s.first_time and s.last_time
                                        and r.status in ('QUARANTINED', 'PENDING_APPROVAL', 'APPROVED', 'REPLAYING'))
                        and source not in (select source from archive_replay where status = 'RUNNING')
                                    and source not in (select source from legally_held)
                        order by written_at limit 1000 for update skip locked))
                    returning *),
                stray as (insert into archive_stray select name, now() from expired)
                select * from expired""")
                .param(text(limit))
                .query((row, number) -> new Expired(
                        row.getString("source"),
                        new Offsets(row.getString("topic_id"), Offsets.list(row, "to_offsets")),
                        Version.fromBytes(row.getBytes("barrier"))))
                .list();
        expired.forEach(segment -> extents.cut(segment.source(), segment.end(), segment.barrier()));
        return expired.size();
    }

    /** Some files that are due to be deleted. */
    List<String> strays() {
        return jdbc.sql("select name from archive_stray where delete_after <= now() limit 1000")
                .query((row, number) -> row.getString(1))
                .list();
    }

    void forgetStray(String name) {
        jdbc.sql("delete from archive_stray where name = ?").param(name).update();
    }
}
