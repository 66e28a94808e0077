package io.lazaret.store.source;

import io.lazaret.core.schema.TableName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table that a source's globs match.
 *
 * @param refusal why it is not captured, with the remedy
 * @param leftOut its generated columns, which the log does not carry
 * @param complete whether the targets have had the sync that its facts last called for
 */
public record SourceTable(
        TableName name,
        long oid,
        @Nullable String refusal,
        int schemaVersion,
        List<String> leftOut,
        Set<String> facts,
        boolean complete,
        boolean retired) {

    public boolean isCaptured() {
        return refusal == null && !retired;
    }
}
