package io.lazaret.store.quarantine;

import io.lazaret.core.rules.Stage;
import io.lazaret.core.schema.TableName;
import io.lazaret.store.schema.SchemaChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the records of one group have in common.
 *
 * @param target the target that refused them, at stage {@code APPLY}
 * @param reasonCodes all of them, sorted
 */
public record Cause(
        String source,
        TableName table,
        Stage stage,
        @Nullable String target,
        List<String> reasonCodes,
        String ruleVersion) {

    /** The schema change that they wait for, if that is why they are held. */
    public @Nullable Long schemaChange() {
        return SchemaChange.idIn(ruleVersion);
    }

    /** Whether one repair suits both, as it does when only the rule version differs. */
    public boolean isLike(Cause other) {
        return equals(new Cause(other.source, other.table, other.stage, other.target, other.reasonCodes, ruleVersion));
    }
}
