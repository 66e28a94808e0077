package io.lazaret.store.monitor;

import io.lazaret.platform.pg.Sql;
import io.lazaret.platform.work.Instance;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Which processes run which services. A process that is killed says nothing, so each keeps saying that it runs. */
@Repository
public class Processes {
    private static final String TERM = "interval '40 seconds'";

    /** One process of the last day. {@code kafkaLostAt} is set while it cannot reach Kafka. */
    public record Presence(
            String instance,
            List<String> services,
            Instant startedAt,
            Instant seenAt,
            boolean running,
            @Nullable Instant kafkaLostAt) {}

    private final JdbcClient jdbc;
    private final Instance instance;

    Processes(JdbcClient jdbc, Instance instance) {
        this.jdbc = jdbc;
        this.instance = instance;
    }

    public void enter(Collection<String> services) {
        jdbc.sql("delete from process where instance = ? or runs_until < now() - interval '1 day'")
                .param(instance.id())
                .update();
        renew(services, true);
    }

    public void renew(Collection<String> services, boolean reachesKafka) {
        jdbc.sql("""
                        insert into process as p (instance, services, runs_until) values (?, ?, now() + %s)
                        on conflict (instance) do update
                        set seen_at = now(), runs_until = excluded.runs_until,
                            kafka_lost_at = case when not ? then coalesce(p.kafka_lost_at, now()) end""".formatted(TERM))
                .params(instance.id(), services.toArray(String[]::new), reachesKafka)
                .update();
    }

    public void leave() {
        jdbc.sql("update process set seen_at = now(), runs_until = now() where instance = ?")
                .param(instance.id())
                .update();
    }

    public List<Presence> all() {
        return jdbc.sql(
                        "select instance, services, started_at, seen_at, runs_until > now(), kafka_lost_at from process order by instance")
                .query((row, number) -> new Presence(
                        row.getString(1),
                        List.of((String[]) row.getArray(2).getArray()),
                        row.getTimestamp(3).toInstant(),
                        row.getTimestamp(4).toInstant(),
                        row.getBoolean(5),
                        Sql.instantOrNull(row, "kafka_lost_at")))
                .list();
    }
}
