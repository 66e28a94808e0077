package io.lazaret.replay.erasure;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.work.Worker;
import io.lazaret.store.lease.Lease;
import java.time.Duration;
import java.util.concurrent.CancellationException;

/** One worker's time as the only one who rewrites segments and files. */
final class Shift {
    private static final long RENEW_EVERY_NANOS = Duration.ofSeconds(1).toNanos();

    private final Worker worker;
    private final Lease lease;
    private final ErasureStores stores;
    private long renewedAtNanos = System.nanoTime();

    Shift(Worker worker, Lease lease, ErasureStores stores) {
        this.worker = worker;
        this.lease = lease;
        this.stores = stores;
    }

    /** Cheap enough to call often. It throws once the worker is to stop, or has lost its lease. */
    void keepAlive() {
        if (worker.isStopping()) {
            throw new CancellationException();
        }
        if (System.nanoTime() - renewedAtNanos > RENEW_EVERY_NANOS) {
            stores.leases().renew(lease);
            renewedAtNanos = System.nanoTime();
        }
    }

    void fenced(Runnable effects) {
        stores.leases().fenced(lease, effects);
    }

    void requireNoLegalHold(String source) {
        stores.holds().on(source).ifPresent(hold -> {
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE,
                    "LEGAL_HOLD",
                    "It waits, because %s is under legal hold %d.".formatted(source, hold.id()));
        });
    }
}
