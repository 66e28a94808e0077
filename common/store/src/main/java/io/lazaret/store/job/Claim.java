package io.lazaret.store.job;

import static java.util.Objects.requireNonNull;

import io.lazaret.store.quarantine.HeldRecord;
import java.util.List;
import java.util.Map;

/**
 * Records that one worker has under a lease. The token fences it: once another worker has claimed a record, nothing
 * that this one says of it counts.
 *
 * @param attempts how often each record has been tried in this job, this time included
 */
public record Claim(long jobId, long token, List<HeldRecord> records, Map<Long, Integer> attempts) {

    public int attemptsOf(HeldRecord record) {
        return requireNonNull(attempts.get(record.id()));
    }
}
