package io.lazaret.sink.reconcile.compare;

import io.lazaret.core.event.Row;
import io.lazaret.store.reconcile.Difference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key whose rows differ.
 *
 * @param columns those that differ, where both ends have one row
 * @param targetRow absent where the target has no row, or several
 * @param settled the key did not change at the target while the source was read twice and caught up with
 */
public record Mismatch(
        Row key,
        Difference.Kind kind,
        List<String> columns,
        @Nullable Image targetRow,
        TargetSide.Mark mark,
        boolean settled) {}
