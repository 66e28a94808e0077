package io.lazaret.control.repair;

import io.lazaret.core.patch.Remedy;
import io.lazaret.store.job.ReplayJob;
import io.lazaret.store.repair.Repair;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A repair, masked.
 *
 * @param datasets each as {@code source.schema.table}
 * @param records how many are frozen in it
 * @param standing whether it mends later records just now
 * @param standingUses how many later records it has mended
 * @param preview a list leaves out its remarks and samples
 * @param replays the latest few, newest first; a list leaves them out
 * @param mayApprove whether the caller may approve it now
 */
public record RepairView(
        long id,
        String digest,
        Repair.State status,
        Remedy.Action action,
        List<String> datasets,
        List<String> reasonCodes,
        List<Integer> groupIds,
        int records,
        List<StepView> steps,
        String author,
        String reason,
        Instant proposedAt,
        @Nullable Instant standingUntil,
        boolean standing,
        long standingUses,
        @Nullable String decidedBy,
        @Nullable Instant decidedAt,
        @Nullable String comment,
        @Nullable String withdrawnBy,
        PreviewView preview,
        List<ReplayJob> replays,
        boolean mayApprove,
        boolean mayWithdraw) {

    /**
     * One step of the change.
     *
     * @param value JSON, masked as its field is
     */
    public record StepView(
            String op,
            String path,
            @Nullable String from,
            @Nullable String value,
            @Nullable String expression) {}
}
