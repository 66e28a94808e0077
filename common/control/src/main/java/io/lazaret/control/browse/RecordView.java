package io.lazaret.control.browse;

import io.lazaret.core.rules.Stage;
import io.lazaret.store.quarantine.Reason;
import io.lazaret.store.quarantine.Status;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A held record as a list shows it.
 *
 * @param key masked like the payload; an event without an id has none
 * @param eventId an event's own id where its contract shows that field, or else its batch and line
 * @param remark why it last came back, or what took its place
 */
public record RecordView(
        long id,
        String eventId,
        String source,
        String table,
        @Nullable String key,
        Status status,
        Stage failedStage,
        @Nullable String target,
        List<String> reasonCodes,
        List<Reason> reasons,
        String ruleVersion,
        @Nullable Integer schemaVersion,
        String owner,
        int groupId,
        @Nullable String sourceBatch,
        @Nullable String rawUri,
        String payloadHash,
        int attempts,
        @Nullable Long repairId,
        @Nullable String remark,
        Instant firstSeenAt,
        Instant changedAt) {}
