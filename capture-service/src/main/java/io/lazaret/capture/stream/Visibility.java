package io.lazaret.capture.stream;

import io.lazaret.platform.pg.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * The transactions that have been streamed and that a query at the source may not see yet. A commit is in the log before
 * it is visible, and for long where it waits for a standby. Threads may share it.
 */
public final class Visibility {
    private static final int POLL_MILLIS = 10;

    private final List<Integer> unseen;

    public Visibility(List<Integer> unseen) {
        this.unseen = new ArrayList<>(unseen);
    }

    synchronized void streamed(int xid) {
        unseen.add(xid);
    }

    /** Asks the source, and returns those that it still does not show. */
    public List<Integer> unseen(Connection connection) throws SQLException {
        Snapshot snapshot =
                Snapshot.parse(Sql.query(connection, "select pg_current_snapshot()::text", row -> row.getString(1))
                        .get(0));
        synchronized (this) {
            unseen.removeIf(snapshot::shows);
            return List.copyOf(unseen);
        }
    }

    /** For the stream's own thread, which adds none meanwhile. */
    void await(Connection connection) throws SQLException {
        try {
            while (!unseen(connection).isEmpty()) {
                Thread.sleep(POLL_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** {@code pg_visible_in_snapshot} for the log's 32-bit ids, which wrap around. */
    record Snapshot(int firstUnfinished, Set<Integer> running) {

        static Snapshot parse(String text) {
            String[] parts = text.split("[:,]", 0);
            List<Integer> xids =
                    Arrays.stream(parts).map(part -> (int) Long.parseLong(part)).toList();
            return new Snapshot(xids.get(1), Set.copyOf(xids.subList(2, xids.size())));
        }

        boolean shows(int xid) {
            return xid - firstUnfinished < 0 && !running.contains(xid);
        }
    }
}
