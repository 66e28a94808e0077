package io.lazaret.store.sync;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Which syncs each target has swept for. A source is live only once all of its syncs have arrived everywhere. */
@Repository
public class SyncArrivals {
    private final JdbcClient jdbc;

    SyncArrivals(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** May be told more than once. */
    public void record(long syncId, String target) {
        jdbc.sql("insert into sync_arrival (sync_id, target) values (?, ?) on conflict do nothing")
                .params(syncId, target)
                .update();
    }
}
