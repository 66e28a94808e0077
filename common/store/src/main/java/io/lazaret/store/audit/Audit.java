package io.lazaret.store.audit;

import io.lazaret.platform.crypto.Keyring;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.context.annotation.DependsOn;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Who did what, and when. An entry joins the caller's transaction, so it exists exactly when the act does. */
@Repository
@DependsOn("keyWitness")
public class Audit implements InitializingBean {
    /** The actor of what Lazaret does by itself. */
    public static final String SYSTEM = "lazaret";

    static final String SELECT =
            "select id, at, actor, action, subject, detail, encode(hash, 'hex') as hash from audit_entry ";

    /** Entries are numbered from 1, without gaps. */
    public record Entry(long id, Instant at, String actor, String action, String subject, String detail, String hash) {}

    private final JdbcClient jdbc;
    private final Chain chain;

    Audit(JdbcClient jdbc, Keyring keyring) {
        this.jdbc = jdbc;
        this.chain = new Chain(keyring);
    }

    @Override
    public void afterPropertiesSet() {
        jdbc.sql(
                        "insert into audit_head (id, link) select coalesce(max(id), 0), ? from audit_entry on conflict do nothing")
                .param(chain.firstLink())
                .update();
    }

    /**
     * Appends one entry as the transaction commits. The head of the chain is thus the last lock that anyone takes: it
     * is held briefly, and closes no cycle of waits.
     *
     * @param subject what was acted on, such as {@code source:shop} or {@code repair:7}
     * @param detail never a payload
     */
    @Transactional
    public void record(String actor, String action, String subject, String detail) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void beforeCommit(boolean readOnly) {
                append(storable(actor), action, storable(subject), storable(detail));
            }
        });
    }

    private void append(String actor, String action, String subject, String detail) {
        jdbc.sql("update audit_head set id = id + 1 returning id, link, clock_timestamp()")
                .query((head, number) -> {
                    long id = head.getLong(1);
                    Timestamp at = head.getTimestamp(3);
                    byte[] hash = chain.hash(head.getBytes(2), id, at.toInstant(), actor, action, subject, detail);
                    return jdbc.sql("""
                            with head as (update audit_head set link = ?)
                            insert into audit_entry (id, at, actor, action, subject, detail, hash) values (?, ?, ?, ?, ?, ?, ?)""").params(chain.linkAfter(hash), id, at, actor, action, subject, detail, hash);
                })
                .single()
                .update();
    }

    static String storable(String text) {
        return text.replace('\0', '␀');
    }

    /** The latest hundred, newest first. */
    public List<Entry> about(String subject) {
        return jdbc.sql(SELECT + "where subject = ? order by id desc limit 100")
                .param(subject)
                .query(Entry.class)
                .list();
    }
}
