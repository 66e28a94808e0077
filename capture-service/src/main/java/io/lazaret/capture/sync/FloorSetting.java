package io.lazaret.capture.sync;

import io.lazaret.capture.catalog.CapturedTable;
import io.lazaret.capture.catalog.CatalogTable;
import io.lazaret.capture.stream.Floors;
import io.lazaret.capture.stream.Visibility;
import io.lazaret.platform.pg.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Takes one sync to its floor without ever waiting, so that a long transaction on one table delays no other. It waits
 * out the table's writers, which may have begun before it was published; puts the marker; and waits until queries see
 * everything that the stream had before the marker.
 */
final class FloorSetting {
    /** Each under its virtual id and, since only that outlives a PREPARE, under its transaction id as well. */
    private static final String WRITERS = """
            with held as materialized (select * from pg_locks where granted)
            select coalesce(transactionid::text, virtualtransaction) from held
            where locktype in ('virtualxid', 'transactionid') and mode = 'ExclusiveLock' and virtualtransaction in (
                select virtualtransaction from held
                where locktype = 'relation' and relation = any (?::oid[])
                  and database = (select oid from pg_database where datname = current_database())
                  and mode in ('RowExclusiveLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock'))""";

    private final CapturedTable table;
    private final Set<String> writers;
    private @Nullable CompletableFuture<Floors.Floor> floor;
    private @Nullable Set<Integer> unseen;

    FloorSetting(Connection connection, CapturedTable table) throws SQLException {
        this.table = table;
        this.writers = new HashSet<>(writers(connection));
    }

    CapturedTable table() {
        return table;
    }

    Optional<Floors.Floor> advance(Connection connection, Floors floors, Visibility visibility) throws SQLException {
        if (floor == null) {
            if (!writers.isEmpty()) {
                writers.retainAll(writers(connection));
            }
            if (writers.isEmpty()) {
                floor = floors.mark(connection);
            }
            return Optional.empty();
        }
        if (!floor.isDone()) {
            return Optional.empty();
        }
        List<Integer> now = visibility.unseen(connection);
        if (unseen == null) {
            unseen = new HashSet<>(now);
        }
        unseen.retainAll(now);
        return unseen.isEmpty() ? Optional.of(floor.join()) : Optional.empty();
    }

    private List<String> writers(Connection connection) throws SQLException {
        return Sql.query(connection, WRITERS, row -> row.getString(1), (Object)
                table.catalog().parts().stream().map(CatalogTable.Part::oid).toArray(Long[]::new));
    }
}
