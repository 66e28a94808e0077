package io.lazaret.sink.reconcile.compare;

import io.lazaret.core.event.Barrier;
import java.util.Optional;

/** One target, as a reconciliation of one source reads it. */
public interface TargetEnd extends AutoCloseable {
    /** The last barrier whose changes its readers can all see, from the target's own records. */
    Optional<Barrier> completeThrough();

    TargetSide side(Subject subject);

    @Override
    void close();
}
