package io.lazaret.system.drill;

import io.lazaret.platform.pg.Sql;
import io.lazaret.system.kit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;

/** The worst moment for a service to stop. A lock on a table that it must write next keeps it there. */
enum Brink {
    CAPTURE("source_state", "update source_state", "after publishing and before storing its position"),
    VALIDATION("validation_count", "insert into validation_count", "after publishing and before storing its offsets"),
    SINK("lazaret.counts", "insert into lazaret.counts", "with a batch written and not committed");

    interface Blow {
        void strike(Replica victim);
    }

    private final String table;
    private final String statement;
    private final String moment;

    Brink(String table, String statement, String moment) {
        this.table = table;
        this.statement = statement;
        this.moment = moment;
    }

    /** Strikes the first replica that comes to this point, and returns it. */
    Replica strike(Site site, Blow blow) throws SQLException {
        TestDatabase database = this == SINK ? site.warehouse() : site.store();
        try (Connection lock = database.connect()) {
            lock.setAutoCommit(false);
            Sql.execute(lock, "lock table %s in exclusive mode".formatted(table));
            String waiting =
                    "select application_name from pg_stat_activity where wait_event = 'relation' and starts_with(query, '%s') order by query_start"
                            .formatted(statement);
            Replica victim = site.replicaCalled(
                    Site.await("a replica " + moment).until(() -> database.value(waiting), Objects::nonNull));
            blow.strike(victim);
            return victim;
        }
    }

    @Override
    public String toString() {
        return moment;
    }
}
