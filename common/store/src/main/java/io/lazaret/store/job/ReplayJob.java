package io.lazaret.store.job;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request to send approved repairs to the targets. Its counts add up to its total at every moment.
 *
 * @param repairId set where all its records share one repair
 * @param cause why it was stopped or cancelled
 * @param rate records a second, at most
 * @param counts every state is there, also with a zero
 */
public record ReplayJob(
        long id,
        String kind,
        @Nullable Long repairId,
        List<String> sources,
        String requestedBy,
        Instant requestedAt,
        State status,
        @Nullable String cause,
        int rate,
        @Nullable Instant finishedAt,
        long total,
        Map<TaskState, Long> counts)
        implements Replay {

    public enum State {
        /** A few records go first, and the rest wait for the targets' answer. */
        TRYING,
        RUNNING,
        DONE,
        /** The first few failed, so the rest were not tried. */
        STOPPED,
        CANCELLED
    }

    public long count(TaskState state) {
        return counts.getOrDefault(state, 0L);
    }

    /** Records whose outcome is known. */
    public long settled() {
        return total - count(TaskState.QUEUED) - count(TaskState.LEASED) - count(TaskState.SENT);
    }

    @Override
    public boolean mayBeCancelled() {
        return status == State.TRYING || status == State.RUNNING;
    }
}
