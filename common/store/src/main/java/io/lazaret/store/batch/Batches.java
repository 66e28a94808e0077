package io.lazaret.store.batch;

import io.lazaret.core.intake.Format;
import io.lazaret.core.intake.Sketch;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The batches of every stream, and how far each has been published. */
@Repository
public class Batches {
    /** An earlier batch that has some of a new one's records. */
    public record Relative(String id, String name, Sketch sketch) {}

    private final JdbcClient jdbc;

    Batches(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Takes the place of a failed batch with the same id, and of no other. */
    public void add(Batch batch, @Nullable Sketch sketch) {
        jdbc.sql("""
                        insert into intake_batch as b (stream, id, name, format, uri, checksum, size_bytes, rule_version, status,
                            record_count, failure, notices, sketch, received_at, received_by)
                        values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::bigint[], ?, ?)
                        on conflict (stream, id) do update
                        set (position, name, format, uri, rule_version, status, record_count, failure, notices, sketch, received_at, received_by, file_removed)
                        = (default, excluded.name, excluded.format, excluded.uri, excluded.rule_version, excluded.status, excluded.record_count,
                             excluded.failure, excluded.notices, excluded.sketch, excluded.received_at, excluded.received_by, false)
                        where b.status = 'FAILED'""")
                .params(Arrays.asList(
                        batch.stream(),
                        batch.id(),
                        batch.name(),
                        batch.format().name(),
                        batch.uri(),
                        batch.checksum(),
                        batch.sizeBytes(),
                        batch.ruleVersion(),
                        batch.status().name(),
                        batch.recordCount(),
                        batch.failure(),
                        batch.notices().toArray(String[]::new),
                        sketch == null ? null : sketch.hashes(),
                        batch.receivedAt().atOffset(ZoneOffset.UTC),
                        batch.receivedBy()))
                .update();
    }

    public Optional<Batch> find(String stream, String id) {
        return jdbc.sql("select * from intake_batch where stream = ? and id = ?")
                .params(stream, id)
                .query(Batches::read)
                .optional();
    }

    /** Newest first, beginning after the batch named. */
    public List<Batch> page(String stream, @Nullable String after, int limit) {
        return jdbc.sql("""
                        select * from intake_batch
                        where stream = :stream and position < coalesce((select position from intake_batch where stream = :stream and id = :after), :last)
                        order by position desc limit :limit""")
                .param("stream", stream)
                .param("after", after)
                .param("last", Long.MAX_VALUE)
                .param("limit", limit)
                .query(Batches::read)
                .list();
    }

    public long count(String stream) {
        return jdbc.sql("select count(*) from intake_batch where stream = ?")
                .param(stream)
                .query(Long.class)
                .single();
    }

    public List<Relative> relativesOf(String stream, Sketch sketch) {
        return jdbc.sql(
                        "select id, name, sketch from intake_batch where stream = ? and sketch && ?::bigint[] order by position desc limit 200")
                .params(stream, sketch.hashes())
                .query((row, number) -> new Relative(row.getString(1), row.getString(2), Sketch.of((Long[])
                        row.getArray(3).getArray())))
                .list();
    }

    /** The streams with a file that is not yet wholly in the raw topic. */
    public List<String> streamsWaiting() {
        return jdbc.sql("select distinct stream from intake_batch where status = 'ACCEPTED'")
                .query((row, number) -> row.getString(1))
                .list();
    }

    /** The oldest such file. */
    public Optional<Batch> nextWaiting(String stream) {
        return jdbc.sql("select * from intake_batch where stream = ? and status = 'ACCEPTED' order by position limit 1")
                .param(stream)
                .query(Batches::read)
                .optional();
    }

    /** The last line that Kafka has acknowledged, or -1. */
    public long publishedLine(String stream, String id) {
        return jdbc.sql("select published_line from intake_batch where stream = ? and id = ?")
                .params(stream, id)
                .query(Long.class)
                .optional()
                .orElse(-1L);
    }

    /** Moves a file's published line on, and says whether it was still at {@code from}. */
    public boolean publish(Batch batch, long from, long to, Batch.Status status) {
        return jdbc.sql(
                                "update intake_batch set published_line = ?, status = ? where stream = ? and id = ? and published_line = ?")
                        .params(to, status.name(), batch.stream(), batch.id(), from)
                        .update()
                == 1;
    }

    /** Has the files of a stream published again from the last line that validation has judged. */
    public void rewindFiles(String stream) {
        jdbc.sql("""
                        update intake_batch b set status = 'ACCEPTED', published_line = judged.line
                        from (select id, coalesce(line, -1) as line from intake_batch
                              left join validation_line on source = stream and batch = id where stream = :stream) judged
                        where b.stream = :stream and b.id = judged.id and b.checksum is not null and not b.file_removed and b.published_line > judged.line""").param("stream", stream).update();
    }

    /** Adds to a stretch of a topic. */
    public void grow(Batch batch, long records, long bytes, long lastLine) {
        jdbc.sql(
                        "update intake_batch set record_count = record_count + ?, size_bytes = size_bytes + ?, published_line = ? where stream = ? and id = ?")
                .params(records, bytes, lastLine, batch.stream(), batch.id())
                .update();
    }

    static Batch read(ResultSet row, int number) throws SQLException {
        return new Batch(
                row.getString("stream"),
                row.getString("id"),
                row.getString("name"),
                Format.valueOf(row.getString("format")),
                row.getString("uri"),
                row.getString("checksum"),
                row.getLong("size_bytes"),
                row.getInt("rule_version"),
                Batch.Status.valueOf(row.getString("status")),
                row.getLong("record_count"),
                row.getString("failure"),
                List.of((String[]) row.getArray("notices").getArray()),
                row.getObject("received_at", OffsetDateTime.class).toInstant(),
                row.getString("received_by"));
    }
}
