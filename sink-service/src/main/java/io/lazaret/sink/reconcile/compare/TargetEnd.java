package io.lazaret.sink.reconcile.compare;

import io.lazaret.core.schema.Mapping;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import java.util.Optional;

/** One target, as a reconciliation of one source reads it. */
public interface TargetEnd extends AutoCloseable {
    /** The last barrier whose changes its readers can all see, from the target's own records. */
    Optional<Version> completeThrough();

    /** How the target stores the table's columns. */
    default Mapping mapping(TableName table) {
        return Mapping.NONE;
    }

    TargetSide side(Subject subject);

    @Override
    void close();
}
