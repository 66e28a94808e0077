package io.lazaret.store.sync;

import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The requests that table syncs belong to. */
@Repository
public class SyncJobs {
    private final JdbcClient jdbc;

    SyncJobs(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public long open(String source, String requestedBy, String reason) {
        return jdbc.sql("insert into sync_job (source, requested_by, reason) values (?, ?, ?) returning id")
                .params(source, requestedBy, reason)
                .query(Long.class)
                .single();
    }

    public Optional<SyncJob> find(String source, long id) {
        return jdbc.sql("select * from sync_job where source = ? and id = ?")
                .params(source, id)
                .query(SyncJob.class)
                .optional();
    }

    /** The unfinished ones and the latest twenty, newest first. */
    public List<SyncJob> recent(String source) {
        return jdbc.sql("""
                        select * from sync_job
                        where id in (select id from sync_job where source = :source order by id desc limit 20)
                           or id in (select job_id from table_sync where source = :source and status in ('WAITING', 'READING', 'SENT'))
                        order by id desc""").param("source", source).query(SyncJob.class).list();
    }

    public void setPaused(long id, boolean paused) {
        jdbc.sql("update sync_job set paused = ? where id = ?")
                .params(paused, id)
                .update();
    }
}
