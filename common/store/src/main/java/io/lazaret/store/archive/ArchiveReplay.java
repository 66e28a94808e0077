package io.lazaret.store.archive;

import io.lazaret.store.delivery.TargetTally;
import io.lazaret.store.job.Replay;
import io.lazaret.store.job.ReplayJob;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request to send archived records through the rules and to the targets again.
 *
 * @param keyColumn set where it has a key range, whose ends are payload and are not shown
 * @param closesGapOf the halted readers that go on when it is done
 * @param cause why it waits, or was stopped or cancelled
 * @param rate records a second, at most
 * @param segments how many it reads; unknown until the archive has the newest records
 * @param targets what each has made of the records so far
 */
public record ArchiveReplay(
        long id,
        String kind,
        String source,
        @Nullable String table,
        @Nullable String keyColumn,
        @Nullable Instant timeFrom,
        @Nullable Instant timeTo,
        List<String> closesGapOf,
        String requestedBy,
        Instant requestedAt,
        ReplayJob.State status,
        @Nullable String cause,
        @Nullable Integer rate,
        @Nullable Instant finishedAt,
        @Nullable Long segments,
        long segmentsDone,
        long total,
        Counts counts,
        Map<String, TargetTally> targets)
        implements Replay {

    public static final String KIND = "archive";

    /**
     * Each record in the scope is in one of these.
     *
     * @param sent as it came
     * @param repaired sent as its approved repair
     * @param held in quarantine, from before or because it fails the rules in force
     * @param dropped by a rule
     */
    public record Counts(long sent, long repaired, long held, long dropped) {
        public long total() {
            return sent + repaired + held + dropped;
        }
    }

    @Override
    public boolean mayBeCancelled() {
        return status == ReplayJob.State.RUNNING;
    }

    @Override
    public List<String> sources() {
        return List.of(source);
    }

    public boolean mayBeResumed() {
        return status == ReplayJob.State.STOPPED || status == ReplayJob.State.CANCELLED;
    }
}
