package io.lazaret.store.alert;

import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** What needs a person's eye. A source has at most one open alert with each code. */
@Repository
public class Alerts {
    private static final Logger log = LoggerFactory.getLogger(Alerts.class);

    public record Alert(long id, String source, String code, String message, Instant raisedAt) {}

    private final JdbcClient jdbc;

    Alerts(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Opens the alert, or gives the open one this message. */
    public void raise(String source, String code, String message) {
        boolean opened =
                jdbc.sql("""
                        insert into alert (source, code, message) values (?, ?, ?)
                        on conflict (source, code) where cleared_at is null do update set message = excluded.message
                        returning raised_at = now()""").params(source, code, message).query(Boolean.class).single();
        if (opened) {
            log.warn("{} {}: {}", source, code, message);
        }
    }

    public void clear(String source, String code) {
        jdbc.sql("update alert set cleared_at = now() where source = ? and code = ? and cleared_at is null")
                .params(source, code)
                .update();
    }

    public List<Alert> open() {
        return jdbc.sql(
                        "select id, source, code, message, raised_at from alert where cleared_at is null order by id desc")
                .query(Alert.class)
                .list();
    }
}
