package io.lazaret.control.browse;

import io.lazaret.store.quarantine.Status;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One page of held records, newest first.
 *
 * @param total all that match the filter
 * @param counts by status, for the filter without its status
 */
public record RecordPage(
        long total,
        Map<Status, Long> counts,
        List<RecordView> items,
        @Nullable String next) {}
