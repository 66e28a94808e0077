package io.lazaret.sink.reconcile.compare;

import io.lazaret.core.version.Version;
import java.util.Optional;

/** One target, as a reconciliation of one source reads it. */
public interface TargetEnd extends AutoCloseable {
    /** The last barrier whose changes its readers can all see, from the target's own records. */
    Optional<Version> completeThrough();

    TargetSide side(Subject subject);

    @Override
    void close();
}
