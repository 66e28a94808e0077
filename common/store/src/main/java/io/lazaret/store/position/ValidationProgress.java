package io.lazaret.store.position;

import io.lazaret.core.event.Barrier;
import io.lazaret.core.version.Version;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** How far validation has come in each source and batch. Writes join the transaction that moves its offsets. */
@Repository
public class ValidationProgress {
    /** The name of validation among the readers and obstacles of a source. */
    public static final String COMPONENT = "validation";

    private final JdbcClient jdbc;

    ValidationProgress(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** The latest barrier that has passed on every partition. */
    public Optional<Barrier> barrier(String source) {
        return jdbc.sql("""
                        select p.barrier_version, p.barrier_through from reader_offset o
                        left join validation_progress p on p.source = ? and p.partition = o.partition
                        where o.reader = ? order by p.barrier_version nulls first, p.barrier_through limit 1""")
                .params(source, COMPONENT + "." + source)
                .query(rows -> rows.next() && rows.getBytes(1) != null
                        ? Optional.of(new Barrier(
                                source,
                                Version.fromBytes(rows.getBytes(1)),
                                rows.getObject(2, OffsetDateTime.class).toInstant()))
                        : Optional.<Barrier>empty());
    }

    /** The version of the partition's highest streamed change. */
    public Version highest(String source, int partition) {
        return jdbc.sql(
                        "select highest_version from validation_progress where source = ? and partition = ? and highest_version is not null")
                .params(source, partition)
                .query((row, number) -> Version.fromBytes(row.getBytes(1)))
                .optional()
                .orElse(Version.ORIGIN);
    }

    /** Both maps are by partition. Neither value ever moves back. */
    public void advance(String source, Map<Integer, Version> highest, Map<Integer, Barrier> barriers) {
        List<Integer> partitions = Stream.concat(highest.keySet().stream(), barriers.keySet().stream())
                .distinct()
                .sorted()
                .toList();
        if (partitions.isEmpty()) {
            return;
        }
        jdbc.sql("""
                        insert into validation_progress as p select ?, * from unnest(?::int[], ?::bytea[], ?::bytea[], ?::timestamptz[])
                        on conflict (source, partition) do update
                        set highest_version = greatest(p.highest_version, excluded.highest_version),
                            barrier_version = greatest(p.barrier_version, excluded.barrier_version),
                            barrier_through = greatest(p.barrier_through, excluded.barrier_through)""")
                .params(
                        source,
                        partitions.toArray(Integer[]::new),
                        partitions.stream()
                                .map(highest::get)
                                .map(version -> version == null ? null : version.toBytes())
                                .toArray(byte[][]::new),
                        partitions.stream()
                                .map(barriers::get)
                                .map(barrier -> barrier == null
                                        ? null
                                        : barrier.version().toBytes())
                                .toArray(byte[][]::new),
                        partitions.stream()
                                .map(barriers::get)
                                .map(barrier -> barrier == null
                                        ? null
                                        : barrier.through().toString())
                                .toArray(String[]::new))
                .update();
    }

    /** The last line of a batch that has been judged, or -1. */
    public long lastLine(String stream, String batch) {
        return jdbc.sql("select line from validation_line where source = ? and batch = ?")
                .params(stream, batch)
                .query(Long.class)
                .optional()
                .orElse(-1L);
    }

    public void judgedThrough(String stream, String batch, long line) {
        jdbc.sql(
                        "insert into validation_line values (?, ?, ?) on conflict (source, batch) do update set line = excluded.line")
                .params(stream, batch, line)
                .update();
    }
}
