package io.lazaret.platform.pg;

import io.lazaret.platform.work.Worker;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A replica that is frozen or cut off keeps its connections, and so the locks that its successor needs. This ends a
 * session of Lazaret's that keeps another waiting while the server has long been waiting for it. Its transaction rolls
 * back, as after a crash. A timeout would not do: it would also end slow work that is in nobody's way, and no COPY.
 */
public final class StalledSessions {
    private static final Logger log = LoggerFactory.getLogger(StalledSessions.class);

    public static final Duration ROUND = Duration.ofSeconds(3);

    /** Longer than a replica stays in its consumer groups without a sign of life. */
    private static final Duration SILENCE = Duration.ofSeconds(15);

    private static final String END = """
            with own as materialized (
                select * from pg_stat_activity
                where usename = current_user and datname = current_database() and starts_with(application_name, 'lazaret'))
            select pid, pg_terminate_backend(pid) from own
            where wait_event_type = 'Client' and state_change < now() - ? * interval '1 ms'
              and pid in (select unnest(pg_blocking_pids(pid)) from own where wait_event_type = 'Lock')""";

    private StalledSessions() {}

    /** Watches a database until the worker stops. */
    public static void watch(Worker worker, Database database) throws SQLException {
        if (worker.sleep(ROUND)) {
            try (Connection connection = database.connect()) {
                do {
                    end(connection);
                } while (worker.sleep(ROUND));
            }
        }
    }

    public static void end(Connection connection) throws SQLException {
        end(connection, SILENCE);
    }

    public static void end(Connection connection, Duration silence) throws SQLException {
        for (int pid : Sql.query(connection, END, row -> row.getInt(1), silence.toMillis())) {
            log.warn(
                    "Ended session {} in {}, which held locks for a replica that had gone silent",
                    pid,
                    connection.getCatalog());
        }
    }
}
