package io.lazaret.store.audit;

import io.lazaret.platform.crypto.Keyring;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** Reads and checks what {@link Audit} has written. */
@Repository
public class AuditTrail {
    private static final int CHUNK = 5_000;

    private static final String MATCHING = Audit.SELECT + """
            where actor = coalesce(:actor::text, actor) and action = coalesce(:action::text, action)
              and subject = coalesce(:subject::text, subject)
              and (:from::date is null or (at at time zone 'UTC')::date >= :from::date)
              and (:to::date is null or (at at time zone 'UTC')::date <= :to::date)
            """;

    private final JdbcClient jdbc;
    private final Chain chain;

    AuditTrail(JdbcClient jdbc, Keyring keyring) {
        this.jdbc = jdbc;
        this.chain = new Chain(keyring);
    }

    public List<Audit.Entry> newest(AuditFilter filter, long before, int limit) {
        return select(filter, "and id < :bound order by id desc", before, limit);
    }

    /** Oldest first, with a few thousand in memory at a time. */
    public void each(AuditFilter filter, Consumer<Audit.Entry> visitor) {
        long after = Long.MIN_VALUE;
        List<Audit.Entry> chunk;
        do {
            chunk = select(filter, "and id > :bound order by id", after, CHUNK);
            for (Audit.Entry entry : chunk) {
                visitor.accept(entry);
                after = entry.id();
            }
        } while (chunk.size() == CHUNK);
    }

    @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
    public Verification verify(@Nullable String checkpoint) {
        var verifier = new Verifier(chain, checkpoint);
        each(AuditFilter.ANY, verifier::take);
        return jdbc.sql("select id, link from audit_head")
                .query((head, number) -> verifier.end(head.getLong(1), head.getBytes(2)))
                .optional()
                .orElseGet(() -> verifier.end(0, new byte[0]));
    }

    private List<Audit.Entry> select(AuditFilter filter, String range, long bound, int limit) {
        return jdbc.sql(MATCHING + range + " limit :limit")
                .param("actor", filter.actor())
                .param("action", filter.action())
                .param("subject", filter.subject())
                .param("from", filter.from())
                .param("to", filter.to())
                .param("bound", bound)
                .param("limit", limit)
                .query(Audit.Entry.class)
                .list();
    }
}
