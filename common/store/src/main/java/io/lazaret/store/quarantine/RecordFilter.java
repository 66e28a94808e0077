package io.lazaret.store.quarantine;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.rules.Stage;
import org.jspecify.annotations.Nullable;

/**
 * Which held records are meant. An absent or blank part means any.
 *
 * @param source a source or a stream
 * @param table {@code schema.table}
 * @param reasonCode one of the record's codes
 */
public record RecordFilter(
        @Nullable String source,
        @Nullable String table,
        @Nullable Status status,
        @Nullable String reasonCode,
        @Nullable Stage failedStage,
        @Nullable String ruleVersion,
        @Nullable String owner,
        @Nullable Integer groupId,
        @Nullable String sourceBatch) {

    public static final RecordFilter ANY = new RecordFilter(null, null, null, null, null, null, null, null, null);

    public RecordFilter {
        source = orAny(source);
        table = orAny(table);
        reasonCode = orAny(reasonCode);
        ruleVersion = orAny(ruleVersion);
        owner = orAny(owner);
        sourceBatch = orAny(sourceBatch);
    }

    public static RecordFilter ofGroup(int groupId) {
        return new RecordFilter(null, null, null, null, null, null, null, groupId, null);
    }

    public RecordFilter withStatus(@Nullable Status other) {
        return new RecordFilter(
                source, table, other, reasonCode, failedStage, ruleVersion, owner, groupId, sourceBatch);
    }

    public boolean matches(Group group) {
        Cause cause = group.cause();
        return allows(source, cause.source())
                && allows(table, cause.table().id())
                && (reasonCode == null || cause.reasonCodes().contains(reasonCode))
                && allows(failedStage, cause.stage())
                && allows(ruleVersion, cause.ruleVersion())
                && allows(owner, group.owner())
                && allows(groupId, group.id());
    }

    public boolean matches(Status actual) {
        return allows(status, actual);
    }

    private static boolean allows(@Nullable Object wanted, Object actual) {
        return wanted == null || wanted.equals(actual);
    }

    private static @Nullable String orAny(@Nullable String text) {
        if (text != null && text.indexOf(0) >= 0) {
            throw LazaretException.invalid("BAD_PARAMETER", "A filter cannot hold a NUL character.");
        }
        return text == null || text.isBlank() ? null : text;
    }
}
