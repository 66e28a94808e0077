package io.lazaret.control.schema;

import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.Decision;
import io.lazaret.core.schema.ShapeChange;
import io.lazaret.core.schema.ShapeDifference;
import io.lazaret.store.quarantine.Status;
import io.lazaret.store.schema.SchemaChange;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schema change as its owner sees it.
 *
 * @param table as it was called before
 * @param suggestion the decision that loses least
 * @param records those of its group, by status
 * @param warnings what to see to before approving
 * @param waitsFor what keeps an approved change from its next step
 */
public record SchemaChangeView(
        long id,
        String source,
        String table,
        ShapeChange.Kind kind,
        @Nullable String newTable,
        SchemaChange.Status status,
        String summary,
        String owner,
        Instant seenAt,
        List<Line> columns,
        List<String> keyBefore,
        List<String> keyAfter,
        List<Decision.Choice> choices,
        Decision suggestion,
        SchemaChange.@Nullable Approval approval,
        @Nullable Integer groupId,
        long openRecords,
        Map<Status, Long> records,
        List<String> warnings,
        List<String> waitsFor) {

    public enum Change {
        SAME,
        ADDED,
        REMOVED,
        WIDENED,
        RETYPED
    }

    /** One column, with its types. */
    public record Line(
            String name, @Nullable String before, @Nullable String after, Change change) {

        static List<Line> of(ShapeDifference difference) {
            List<String> retyped = difference.retyped(Map.of());
            return Stream.concat(
                            difference.before().columns().stream()
                                    .map(old -> difference
                                            .after()
                                            .column(old.name())
                                            .map(now -> kept(old, now, retyped))
                                            .orElseGet(() -> new Line(old.name(), old.type(), null, Change.REMOVED))),
                            difference.added().stream()
                                    .map(now -> new Line(now.name(), null, now.type(), Change.ADDED)))
                    .toList();
        }

        private static Line kept(Column old, Column now, List<String> retyped) {
            Change differently = retyped.contains(now.name()) ? Change.RETYPED : Change.WIDENED;
            return new Line(
                    now.name(), old.type(), now.type(), old.type().equals(now.type()) ? Change.SAME : differently);
        }
    }
}
