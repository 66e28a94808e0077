package io.lazaret.store.reconcile;

import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The timings of canaries, periodic or part of a reconciliation. */
@Repository
public class Canaries {
    private final JdbcClient jdbc;

    Canaries(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public void add(String source, @Nullable Long reconciliationId, List<Canary> canaries) {
        jdbc.sql(
                        "delete from canary where source = ? and reconciliation_id is null and sent_at < now() - interval '1 day'")
                .param(source)
                .update();
        for (Canary canary : canaries) {
            jdbc.sql("insert into canary values (?, ?, ?, ?, ?, ?, ?, ?, ?)")
                    .params(Arrays.asList(
                            source,
                            canary.target(),
                            reconciliationId,
                            canary.sentAt().atOffset(ZoneOffset.UTC),
                            canary.markerReason(),
                            canary.insertMillis(),
                            canary.updateMillis(),
                            canary.deleteMillis(),
                            canary.markerMillis()))
                    .update();
        }
    }

    public List<Canary> of(long reconciliationId) {
        return jdbc.sql("select * from canary where reconciliation_id = ? order by target")
                .param(reconciliationId)
                .query(Canary.class)
                .list();
    }

    /** One for each target that has had any. */
    public List<Canary> latest(String source) {
        return jdbc.sql("select distinct on (target) * from canary where source = ? order by target, sent_at desc")
                .param(source)
                .query(Canary.class)
                .list();
    }
}
