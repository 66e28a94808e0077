package io.lazaret.ui.repair;

import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.quarantine.Status;
import io.lazaret.ui.held.Filters;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The records that the repair form is about: those ticked in a list, or else all that wait and match a filter. */
record Scope(@Nullable List<Long> ids, RecordFilter filter) {
    Scope {
        filter = filter.withStatus(Status.QUARANTINED);
    }

    String query() {
        return ids == null
                ? new Filters(filter).withStatus(null)
                : ids.stream().map(id -> "record=" + id).collect(Collectors.joining("&"));
    }
}
