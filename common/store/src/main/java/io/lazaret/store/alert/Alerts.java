package io.lazaret.store.alert;

import io.lazaret.platform.config.LazaretProperties;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** A source has at most one open alert with each code. Each change leaves its notice for the webhook in the same statement. */
@Repository
public class Alerts {
    private static final Logger log = LoggerFactory.getLogger(Alerts.class);

    private final JdbcClient jdbc;
    private final boolean notifies;

    Alerts(JdbcClient jdbc, LazaretProperties properties) {
        this.jdbc = jdbc;
        this.notifies = properties.alerts().hasWebhook();
    }

    /** Opens the alert, or gives the open one this message. */
    public void raise(String source, String code, String message) {
        // Only a row that was inserted has no xmax.
        String upsert = """
                insert into alert as a (source, code, message) values (?, ?, ?)
                on conflict (source, code) where cleared_at is null
                do update set message = excluded.message where a.message <> excluded.message
                returning id, xmax = 0 as news""";
        if (change(Notice.Event.RAISED, upsert, source, code, message)) {
            log.warn("{} {}: {}", source, code, message);
        }
    }

    /** Says whether it was open and nobody had acknowledged it. */
    public boolean acknowledge(long id, String actor) {
        return change(Notice.Event.ACKNOWLEDGED, """
                update alert set acknowledged_at = now(), acknowledged_by = ?
                where id = ? and cleared_at is null and acknowledged_at is null returning id, true as news""", actor, id);
    }

    public void clear(String source, String code) {
        change(Notice.Event.CLEARED, """
                update alert set cleared_at = now()
                where source = ? and code = ? and cleared_at is null returning id, true as news""", source, code);
    }

    private boolean change(Notice.Event event, String statement, Object... values) {
        return jdbc.sql("""
                        with changed as (%s),
                        noticed as (insert into alert_notice (alert_id, event) select id, ? from changed where news and ?)
                        select exists (select from changed where news)""".formatted(statement))
                .params(values)
                .params(event.name(), notifies)
                .query(Boolean.class)
                .single();
    }

    /** Newest first. */
    public List<Alert> open() {
        return jdbc.sql("select * from alert where cleared_at is null order by id desc")
                .query(Alert.class)
                .list();
    }

    /** The last hundred to end. */
    public List<Alert> cleared() {
        return jdbc.sql("select * from alert where cleared_at is not null order by cleared_at desc, id desc limit 100")
                .query(Alert.class)
                .list();
    }

    public Optional<Alert> find(long id) {
        return jdbc.sql("select * from alert where id = ?")
                .param(id)
                .query(Alert.class)
                .optional();
    }

    public void forgetOld() {
        jdbc.sql("delete from alert where cleared_at < now() - interval '90 days'")
                .update();
    }
}
