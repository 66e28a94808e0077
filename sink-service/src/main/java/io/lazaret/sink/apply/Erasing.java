package io.lazaret.sink.apply;

import static java.util.Objects.requireNonNull;

import io.lazaret.store.erasure.ErasureOrder;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;

/**
 * One reader's part in erasures. It is done between two batches, and with the marks in hand, so whatever this reader
 * has written is removed and whatever it will read is left out. A target is clean once every partition's reader has
 * had its turn.
 */
final class Erasing {
    private static final long ASK_EVERY_NANOS = Duration.ofSeconds(1).toNanos();

    private final Target target;
    private final StoreRoute route;
    private final int partitions;
    private volatile Set<Integer> own = Set.of();
    private long askedAtNanos = System.nanoTime();

    Erasing(Target target, StoreRoute route, int partitions) {
        this.target = target;
        this.route = route;
        this.partitions = partitions;
    }

    /** The reader that had a partition before may have answered for it. */
    void assigned(Set<Integer> assigned) {
        route.store().marks().refresh();
        own = assigned;
    }

    void serve() throws SQLException {
        if (System.nanoTime() - askedAtNanos < ASK_EVERY_NANOS) {
            return;
        }
        askedAtNanos = System.nanoTime();
        SinkStores store = route.store();
        Set<Integer> answerable = own;
        for (ErasureOrder order : store.erasures().owed(route.source(), route.target(), answerable)) {
            store.marks().refresh();
            try {
                long rows = order.removes() ? target.erase(order) : target.countErasable(order.rows());
                store.erasures().carriedOut(order, route.target(), answerable, partitions, rows);
            } catch (Refused refused) {
                store.erasures().refused(order, route.target(), requireNonNull(refused.getMessage()));
            }
        }
    }
}
