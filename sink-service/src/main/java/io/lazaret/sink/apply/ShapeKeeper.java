package io.lazaret.sink.apply;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.TableName;
import io.lazaret.store.schema.SchemaChange;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Between batches, gives a target the approved migrations, and looks for tables that were altered by hand. */
final class ShapeKeeper {
    private static final long ROUND_NANOS = Duration.ofSeconds(1).toNanos();

    /** A round takes at most one part in this many of the time, and so do the waits of a migration for its locks. */
    private static final int SHARE = 10;

    private static final long LONGEST_REST_NANOS = Duration.ofSeconds(20).toNanos();

    private final Target target;
    private final StoreRoute route;
    private final Set<Long> migrated = new HashSet<>();
    private @Nullable Map<TableName, String> altered;
    private long dueNanos = System.nanoTime();

    ShapeKeeper(Target target, StoreRoute route) {
        this.target = target;
        this.route = route;
    }

    /** The first call acts at once, since a target that was restored must migrate again before it reads on. */
    void tend() throws SQLException {
        long began = System.nanoTime();
        if (began - dueNanos < 0) {
            return;
        }
        boolean first = altered == null;
        for (SchemaChange change : route.store().changes().migrations(route.source(), migrated)) {
            migrate(change);
        }
        Map<TableName, String> now = target.alterations();
        if (!now.equals(altered)) {
            route.store().altered().report(route.source(), route.target(), now);
            altered = now;
        }
        long took = first ? 0 : System.nanoTime() - began;
        dueNanos = System.nanoTime() + Math.max(ROUND_NANOS, Math.min(SHARE * took, LONGEST_REST_NANOS));
    }

    private void migrate(SchemaChange change) throws SQLException {
        try {
            if (route.carries(change.table())) {
                target.migrate(change.migration().orElseThrow());
            }
            route.store().migrations().report(change.id(), route.target(), null);
            migrated.add(change.id());
        } catch (Refused refused) {
            if (!change.status().holdsRecords()) {
                throw LazaretException.conflict(
                        "MIGRATION_REFUSED",
                        "The target lacks schema change %d, so the records wait in Kafka: %s"
                                .formatted(change.id(), refused.getMessage()));
            }
            route.store().migrations().report(change.id(), route.target(), refused.getMessage());
        }
    }
}
