package io.lazaret.store.alert;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The notices that wait for the webhook. Any process may send them. Those of one source and code go in order. */
@Repository
public class Notices {
    /** How many wait, and why the oldest that was tried has not arrived. */
    public record Backlog(long waiting, @Nullable String failure) {}

    private final JdbcClient jdbc;

    Notices(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** The notice comes due again after {@code term}, in case its sender dies. */
    public Optional<Notice> claim(Duration term) {
        return jdbc.sql("""
                        update alert_notice set due_at = now() + make_interval(secs => ?), attempts = attempts + 1
                        where id = (
                            select id from alert_notice
                            where due_at <= now()
                              and id in (select min(n.id) from alert_notice n join alert a on a.id = n.alert_id group by a.source, a.code)
                            order by due_at, id limit 1 for update skip locked)
                        returning *""").param(term.toSeconds()).query(Notice.class).optional();
    }

    public void remove(Notice notice) {
        jdbc.sql("delete from alert_notice where id = ?").param(notice.id()).update();
    }

    public void retry(Notice notice, Duration pause, String failure) {
        jdbc.sql("update alert_notice set due_at = now() + make_interval(secs => ?), failure = ? where id = ?")
                .params(pause.toSeconds(), failure, notice.id())
                .update();
    }

    public Backlog backlog() {
        return jdbc.sql("""
                        select count(*) as waiting, (select failure from alert_notice where failure is not null order by id limit 1) as failure
                        from alert_notice""").query(Backlog.class).single();
    }

    /** Gives up on those that have waited for three days, and says how many they were. */
    public int expire() {
        return jdbc.sql("delete from alert_notice where created_at < now() - interval '3 days'")
                .update();
    }
}
