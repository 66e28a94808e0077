package io.lazaret.sink.reconcile;

import io.lazaret.platform.work.Worker;
import io.lazaret.store.lease.Lease;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The right to reconcile one source, renewed in the background for as long as the work is wanted. */
final class Tenure implements AutoCloseable {
    private static final Duration RENEWAL = Duration.ofSeconds(1);

    private final ReconcileStores stores;
    private final Lease lease;
    private final Worker keeper;
    private volatile boolean wanted = true;

    Tenure(ReconcileStores stores, Lease lease, BooleanSupplier isWanted) {
        this.stores = stores;
        this.lease = lease;
        keeper = Worker.start(
                "reconcile.lease",
                worker -> {
                    while (worker.sleep(RENEWAL)) {
                        stores.leases().renew(lease);
                        wanted = wanted && isWanted.getAsBoolean();
                    }
                },
                cause -> wanted = false);
    }

    boolean isWanted() {
        return wanted;
    }

    /** In a transaction that fails if another replica has taken over. */
    void write(Runnable writes) {
        stores.leases().fenced(lease, writes);
    }

    @Override
    public void close() {
        keeper.close();
        stores.leases().release(lease);
    }
}
