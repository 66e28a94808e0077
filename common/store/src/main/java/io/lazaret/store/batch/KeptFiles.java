package io.lazaret.store.batch;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The batches whose files are still on disk, for erasure and retention. A file is left alone until it is published. */
@Repository
public class KeptFiles {
    private static final String SELECT =
            "select b.* from intake_batch b where checksum is not null and not file_removed and status <> 'ACCEPTED' and ";

    private final JdbcClient jdbc;

    KeptFiles(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Some of a stream's, by id. */
    public List<Batch> after(String stream, String id) {
        return select("stream = ? and id > ? order by id limit 500", stream, id);
    }

    public boolean isPublishing(String stream, Instant receivedBefore) {
        return jdbc.sql(
                        "select exists (select from intake_batch where stream = ? and status = 'ACCEPTED' and received_at < ?)")
                .params(stream, receivedBefore.atOffset(ZoneOffset.UTC))
                .query(Boolean.class)
                .single();
    }

    public boolean isKept(Batch batch) {
        return jdbc.sql(
                        "select exists (select from intake_batch where stream = ? and id = ? and uri = ? and not file_removed)")
                .params(batch.stream(), batch.id(), batch.uri())
                .query(Boolean.class)
                .single();
    }

    /** Some that came before the limit. A file stays for its open records, and under a legal hold. */
    public List<Batch> expired(Instant limit) {
        return select("""
                received_at < ? and stream not in (select source from legally_held) and not exists (
                    select from held_payload join held_record r on r.id = record_id
                    where source_batch = b.id and r.status in ('QUARANTINED', 'PENDING_APPROVAL', 'APPROVED', 'REPLAYING'))
                limit 500""", limit.atOffset(ZoneOffset.UTC));
    }

    public void removed(Batch batch) {
        jdbc.sql("update intake_batch set file_removed = true where stream = ? and id = ? and uri = ?")
                .params(batch.stream(), batch.id(), batch.uri())
                .update();
    }

    /** These batches have brought an erased record again. */
    public void mustScrub(String stream, Collection<String> batches) {
        if (!batches.isEmpty()) {
            jdbc.sql(
                            "insert into file_to_scrub select stream, id from intake_batch where stream = ? and id = any(?) and checksum is not null on conflict do nothing")
                    .params(stream, batches.toArray(String[]::new))
                    .update();
        }
    }

    public List<Batch> toScrub() {
        return select(
                "(stream, id) in (select stream, batch from file_to_scrub) and stream not in (select source from legally_held) limit 500");
    }

    public void scrubbed(Batch batch) {
        jdbc.sql("delete from file_to_scrub where stream = ? and batch = ?")
                .params(batch.stream(), batch.id())
                .update();
    }

    private List<Batch> select(String rest, Object... parameters) {
        return jdbc.sql(SELECT + rest).params(parameters).query(Batches::read).list();
    }
}
