package io.lazaret.store.audit;

import java.time.Instant;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Who did what, and when. An entry joins the caller's transaction, so it exists exactly when the act does. */
@Repository
public class Audit {
    /** The actor of what Lazaret does by itself. */
    public static final String SYSTEM = "lazaret";

    public record Entry(Instant at, String actor, String action, String subject, String detail) {}

    private final JdbcClient jdbc;

    Audit(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /**
     * Appends one entry.
     *
     * @param subject what was acted on, such as {@code source:shop} or {@code repair:7}
     * @param detail never a payload
     */
    public void record(String actor, String action, String subject, String detail) {
        jdbc.sql("insert into audit_entry (actor, action, subject, detail) values (?, ?, ?, ?)")
                .params(actor, action, subject, detail)
                .update();
    }

    /** The latest hundred, newest first. */
    public List<Entry> about(String subject) {
        return jdbc.sql(
                        "select at, actor, action, subject, detail from audit_entry where subject = ? order by id desc limit 100")
                .param(subject)
                .query(Entry.class)
                .list();
    }
}
