package io.lazaret.store.shadow;

import io.lazaret.core.schema.Mapping;
import io.lazaret.core.schema.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A table rebuilt beside the live one. Both are written in the same transactions, so they can trade places at any time.
 *
 * <pre>
 * BUILDING → READY ⇄ PROMOTED → FINISHED
 *     └────────┴─► DISCARDED
 * </pre>
 *
 * @param contractVersion as it was asked for; absent for whichever is in force
 * @param otherVersion judges whichever of the two tables is not live
 * @param difference as it was last measured, since the last change of places
 */
public record Shadow(
        long id,
        String source,
        String table,
        String target,
        @Nullable Integer contractVersion,
        Mapping mapping,
        @Nullable Integer otherVersion,
        Status status,
        String startedBy,
        Instant startedAt,
        @Nullable ShadowDifference difference) {

    public enum Status {
        BUILDING,
        READY,
        /** The former live table is kept up beside it, for a rollback. */
        PROMOTED,
        FINISHED,
        DISCARDED;

        public boolean isOpen() {
            return this != FINISHED && this != DISCARDED;
        }
    }

    /** The {@code only_target} of a change that the rules in force withhold, and that this target's shadow takes. */
    public static String addressIn(String target) {
        return target + ":shadow";
    }

    public TableName name() {
        return TableName.parse(table);
    }

    /** Its name in the audit trail. */
    public String subject() {
        return "shadow:" + id;
    }
}
