package io.lazaret.sink.apply;

import io.lazaret.core.event.Barrier;
import io.lazaret.store.delivery.Receipt;
import io.lazaret.store.delivery.TargetCounts;
import io.lazaret.store.delivery.TargetTally;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a target has committed and the store must learn.
 *
 * @param arrivedSyncs syncs that have been swept for
 * @param totals running totals that have changed
 * @param complete the last barrier seen on every partition
 * @param more receipts were left for the next report
 */
public record Report(
        List<Receipt> receipts,
        List<Long> arrivedSyncs,
        Map<TargetCounts.Scope, TargetTally> totals,
        @Nullable Barrier complete,
        boolean more) {
    public Report {
        // A TRUNCATE that has waited for every partition is no sync.
        arrivedSyncs = arrivedSyncs.stream().filter(sync -> sync != 0).toList();
    }
}
