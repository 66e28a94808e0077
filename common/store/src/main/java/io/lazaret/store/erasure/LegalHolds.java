package io.lazaret.store.erasure;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** While a source is under a legal hold, nothing of it expires and no erasure of it is approved or goes on. */
@Repository
public class LegalHolds {
    public record LegalHold(
            long id,
            String source,
            String reason,
            String placedBy,
            Instant placedAt,
            @Nullable String releasedBy,
            @Nullable Instant releasedAt) {}

    private final JdbcClient jdbc;

    LegalHolds(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public LegalHold place(String source, String reason, String actor) {
        return jdbc.sql("insert into legal_hold (source, reason, placed_by) values (?, ?, ?) returning *")
                .params(source, reason, actor)
                .query(LegalHold.class)
                .single();
    }

    /** Empty where no such hold is in force. */
    public Optional<LegalHold> release(long id, String actor) {
        return jdbc.sql(
                        "update legal_hold set released_by = ?, released_at = now() where id = ? and released_at is null returning *")
                .params(actor, id)
                .query(LegalHold.class)
                .optional();
    }

    /** Oldest first. */
    public List<LegalHold> inForce() {
        return jdbc.sql("select * from legal_hold where released_at is null order by id")
                .query(LegalHold.class)
                .list();
    }

    public Optional<LegalHold> on(String source) {
        return inForce().stream().filter(hold -> hold.source().equals(source)).findFirst();
    }
}
