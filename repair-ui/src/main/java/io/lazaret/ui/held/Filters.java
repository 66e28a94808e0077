package io.lazaret.ui.held;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.quarantine.Status;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/** Writes a filter into links, under the names by which it is read back. */
public record Filters(RecordFilter filter) {
    /** Such as {@code source=shop&groupId=3}. */
    public String query() {
        var query = new StringJoiner("&");
        add(query, "source", filter.source());
        add(query, "table", filter.table());
        add(query, "reasonCode", filter.reasonCode());
        add(query, "failedStage", filter.failedStage());
        add(query, "ruleVersion", filter.ruleVersion());
        add(query, "owner", filter.owner());
        add(query, "groupId", filter.groupId());
        add(query, "sourceBatch", filter.sourceBatch());
        add(query, "status", filter.status());
        return query.toString();
    }

    public String withStatus(@Nullable Status status) {
        return new Filters(filter.withStatus(status)).query();
    }

    /** Whether anything but the status narrows the list. */
    public boolean narrows() {
        return !filter.withStatus(null).equals(RecordFilter.ANY);
    }

    private static void add(StringJoiner query, String name, @Nullable Object value) {
        if (value != null) {
            query.add(name + "=" + UriUtils.encode(value.toString(), UTF_8));
        }
    }
}
