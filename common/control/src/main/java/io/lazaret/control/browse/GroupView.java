package io.lazaret.control.browse;

import io.lazaret.core.rules.Stage;
import io.lazaret.store.quarantine.Groups;
import io.lazaret.store.quarantine.Reason;
import io.lazaret.store.quarantine.Status;
import io.lazaret.store.schema.SchemaChange;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Held records with one dataset, cause and rule version.
 *
 * @param reasons those of its first record, in plain words
 * @param open records that still need something
 * @param counts by status, which is the progress of its repair
 * @param trend arrivals in each of the last 24 hours, oldest first
 * @param oldestAt when the oldest open record came
 */
public record GroupView(
        int id,
        String source,
        String table,
        Stage failedStage,
        @Nullable String target,
        List<String> reasonCodes,
        List<Reason> reasons,
        String ruleVersion,
        String owner,
        long open,
        Map<Status, Long> counts,
        List<Long> trend,
        @Nullable Instant oldestAt,
        Instant newestAt,
        Groups.@Nullable Note note) {

    /** The schema change that its records wait for, if that is why they are held. */
    public @Nullable Long schemaChange() {
        return SchemaChange.idIn(ruleVersion);
    }

    public long count(Status status) {
        return counts.getOrDefault(status, 0L);
    }
}
