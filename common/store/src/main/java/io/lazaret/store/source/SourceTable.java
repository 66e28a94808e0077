package io.lazaret.store.source;

import io.lazaret.core.schema.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table that a source's globs match.
 *
 * @param refusal why it is not captured, with the remedy
 * @param leftOut its generated columns, which the log does not carry
 * @param facts what its catalog last said; absent where the table must be loaded afresh
 */
public record SourceTable(
        TableName name,
        long oid,
        @Nullable String refusal,
        int schemaVersion,
        List<String> leftOut,
        @Nullable String facts,
        boolean retired) {

    public boolean isCaptured() {
        return refusal == null && !retired;
    }
}
