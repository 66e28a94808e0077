package io.lazaret.sink.reconcile.compare;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** How a reconciliation waits, and how it learns that it is no longer wanted. Threads may share it. */
public record Pulse(BooleanSupplier isWanted, Duration patience) {
    private static final Duration STEP = Duration.ofMillis(50);

    /** Throws {@link CancellationException} where the work is to be dropped. */
    public void check() {
        if (Thread.currentThread().isInterrupted() || !isWanted.getAsBoolean()) {
            throw new CancellationException();
        }
    }

    public void rest(Duration time) {
        long until = System.nanoTime() + time.toNanos();
        check();
        while (until - System.nanoTime() > 0) {
            LockSupport.parkNanos(Math.min(until - System.nanoTime(), STEP.toNanos()));
            check();
        }
    }

    /** Waits until nothing is awaited. Gives up on, and returns, what stays the same for longer than its patience. */
    public <T> Optional<T> outlast(Supplier<Optional<T>> awaited) {
        Optional<T> last = awaited.get();
        long since = System.nanoTime();
        while (last.isPresent() && System.nanoTime() - since < patience.toNanos()) {
            rest(STEP);
            Optional<T> now = awaited.get();
            if (!now.equals(last)) {
                since = System.nanoTime();
            }
            last = now;
        }
        return last;
    }
}
