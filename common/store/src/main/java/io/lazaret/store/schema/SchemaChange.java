package io.lazaret.store.schema;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.rules.Stage;
import io.lazaret.core.rules.Verdict;
import io.lazaret.core.rules.Violation;
import io.lazaret.core.schema.Decision;
import io.lazaret.core.schema.Migration;
import io.lazaret.core.schema.ShapeChange;
import io.lazaret.core.schema.TableName;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A change of shape from its discovery to the replay of what it held.
 *
 * <pre>
 * PENDING → APPROVED → MIGRATING → REPLAYING ⇄ DONE
 *    └─────────┴── the targets stay as they are ──▲
 * </pre>
 *
 * @param groupId of its held records, once there are any
 */
public record SchemaChange(
        long id,
        String source,
        ShapeChange change,
        String owner,
        Status status,
        Instant seenAt,
        @Nullable Approval approval,
        @Nullable Integer groupId) {

    /** The reason code of the records that wait for a decision. */
    public static final String CODE = "SCHEMA_CHANGED";

    private static final String RULE_VERSION = "schema-";

    public enum Status {
        PENDING,
        /** It waits for an earlier change of the table, or for the last rows under an old name. */
        APPROVED,
        MIGRATING,
        /** The table flows again. */
        REPLAYING,
        DONE;

        public boolean holdsRecords() {
            return compareTo(REPLAYING) < 0;
        }
    }

    public record Approval(Decision decision, String reason, String by, Instant at) {}

    /** The change whose group has this rule version. */
    public static @Nullable Long idIn(String ruleVersion) {
        return ruleVersion.startsWith(RULE_VERSION) ? Long.valueOf(ruleVersion.substring(RULE_VERSION.length())) : null;
    }

    /** What its records have for a rule version, which keeps them one group whatever becomes of the contract. */
    public String ruleVersion() {
        return RULE_VERSION + id;
    }

    /** As it was called before. */
    public TableName table() {
        return change.before().table();
    }

    public Verdict.Rejected verdict() {
        return Verdict.Rejected.of(Stage.SCHEMA, new Violation(CODE, "", change.summary()));
    }

    public Approval requireApproval() {
        return requireNonNull(approval);
    }

    public Optional<Migration> migration() {
        return change.migration(requireApproval().decision());
    }

    /** Whether the targets must take that change before this one. */
    public boolean comesAfter(SchemaChange other) {
        if (other.id == id || !other.change.after().table().equals(table())) {
            return false;
        }
        // A catalog that is ahead of the log shows a table's end before the log shows its last change of shape.
        return other.change.kind() == ShapeChange.Kind.SHAPE
                ? change.since().isAfter(other.change.since())
                : other.id < id && (other.change.kind() == ShapeChange.Kind.TABLE_RENAMED);
    }

    /** Its name in the audit trail. */
    public String subject() {
        return "schema-change:" + id;
    }

    String alert() {
        return CODE + ":" + id;
    }
}
