package io.lazaret.platform.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * The headers of a record that was sent again from the archive. Targets count such records apart.
 *
 * @param closesGap some target may be seeing the record for the first time
 */
public record ReplayMark(long jobId, boolean closesGap) {
    private static final String BATCH_PREFIX = "replay:";
    private static final String JOB_ID = "replay_job_id";
    private static final String CLOSES_GAP = "closes_gap";

    public static @Nullable ReplayMark in(Headers headers) {
        Header jobId = headers.lastHeader(JOB_ID);
        return jobId == null
                ? null
                : new ReplayMark(
                        Long.parseLong(new String(jobId.value(), UTF_8)), headers.lastHeader(CLOSES_GAP) != null);
    }

    /** The batch under which targets count a replay's records. */
    public static String batchOf(long jobId) {
        return BATCH_PREFIX + jobId;
    }

    public static boolean isBatch(String batch) {
        return batch.startsWith(BATCH_PREFIX);
    }

    public String batch() {
        return batchOf(jobId);
    }

    public List<Header> headers() {
        Header id = new RecordHeader(JOB_ID, Long.toString(jobId).getBytes(UTF_8));
        return closesGap ? List.of(id, new RecordHeader(CLOSES_GAP, new byte[0])) : List.of(id);
    }
}
