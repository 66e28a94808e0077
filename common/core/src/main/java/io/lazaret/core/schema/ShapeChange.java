package io.lazaret.core.schema;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.Decision.Choice;
import io.lazaret.core.schema.Decision.ColumnChoice;
import io.lazaret.core.schema.Decision.Fate;
import io.lazaret.core.version.Version;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A change at the source that the targets follow only once a person has said how.
 *
 * @param since for {@code SHAPE}, the first version in the new shape; else one after the last under the old name
 * @param after under the new name for a renamed table, and the same as {@code before} for a dropped one
 */
public record ShapeChange(Kind kind, Version since, TableSchema before, TableSchema after) {

    public enum Kind {
        /** Its columns or its key. */
        SHAPE,
        TABLE_RENAMED,
        TABLE_DROPPED
    }

    public ShapeDifference difference() {
        return new ShapeDifference(before, after);
    }

    public boolean concerns(TableName table) {
        return before.table().equals(table) || after.table().equals(table);
    }

    public String summary() {
        return switch (kind) {
            case SHAPE -> String.join(", ", difference().inWords());
            case TABLE_RENAMED -> "the table is now called " + after.table();
            case TABLE_DROPPED -> "the table was dropped, or given a name that is not captured";
        };
    }

    /** The first is the one that loses least. */
    public List<Choice> choices() {
        ShapeDifference difference = difference();
        return switch (kind) {
            case SHAPE ->
                difference.keepsKey(difference.likelyRenames())
                        ? List.of(Choice.MIGRATE, Choice.REBUILD)
                        : List.of(Choice.REBUILD);
            case TABLE_RENAMED ->
                difference.needsDecision()
                        ? List.of(Choice.KEEP, Choice.DROP)
                        : List.of(Choice.RENAME, Choice.KEEP, Choice.DROP);
            case TABLE_DROPPED -> List.of(Choice.KEEP, Choice.DROP);
        };
    }

    public Decision suggestion() {
        Choice choice = choices().get(0);
        if (choice != Choice.MIGRATE) {
            return Decision.of(choice);
        }
        Map<String, String> renames = difference().likelyRenames();
        var columns = new ArrayList<ColumnChoice>();
        for (Column column : difference().removed()) {
            String to = renames.get(column.name());
            columns.add(new ColumnChoice(column.name(), to == null ? Fate.KEEP_AS_NULL : Fate.RENAME, to));
        }
        difference().retyped(Map.of()).forEach(name -> columns.add(new ColumnChoice(name, Fate.RETYPE, null)));
        return new Decision(choice, columns);
    }

    /** Refuses a decision that does not say exactly once what becomes of everything that has changed. */
    public void check(Decision decision) {
        if (!choices().contains(decision.choice())) {
            throw refusal("The choices for this change are %s".formatted(choices()));
        }
        var open = new ArrayList<String>();
        if (decision.choice() == Choice.MIGRATE) {
            suggestion().columns().forEach(column -> open.add(column.name()));
        }
        var free = new HashSet<>(difference().added().stream().map(Column::name).toList());
        for (ColumnChoice column : decision.columns()) {
            if (!open.remove(column.name())) {
                throw refusal(
                        "Column %s takes no choice under %s, or has two".formatted(column.name(), decision.choice()));
            }
            boolean stays = after.column(column.name()).isPresent();
            if (stays != (column.choice() == Fate.RETYPE)) {
                throw refusal("The choices for column %s are %s"
                        .formatted(column.name(), stays ? "RETYPE alone" : "RENAME, KEEP_AS_NULL and DROP"));
            }
            if (column.choice() == Fate.RENAME ? !free.remove(column.to()) : column.to() != null) {
                throw refusal("Only RENAME takes 'to', which for column %s must be a new column that no other becomes"
                        .formatted(column.name()));
            }
        }
        if (!open.isEmpty()) {
            throw refusal("Say what becomes of " + String.join(", ", open));
        }
        if (decision.choice() == Choice.MIGRATE && !difference().keepsKey(decision.renames())) {
            throw refusal(
                    "Rows are known by their key, so its columns must be renamed to the new key's. Or choose REBUILD");
        }
    }

    private static LazaretException refusal(String why) {
        return LazaretException.invalid("BAD_DECISION", why + ". Nothing was approved.");
    }

    /** Empty where the targets stay as they are. */
    public Optional<Migration> migration(Decision decision) {
        List<String> none = List.of();
        return Optional.ofNullable(
                switch (decision.choice()) {
                    case KEEP -> null;
                    case MIGRATE ->
                        new Migration(
                                Migration.Action.ALTER,
                                since,
                                before,
                                after,
                                decision.renames(),
                                decision.columnsWith(Fate.KEEP_AS_NULL),
                                decision.columnsWith(Fate.DROP),
                                difference().retyped(decision.renames()));
                    case REBUILD ->
                        new Migration(
                                Migration.Action.REBUILD,
                                since,
                                before,
                                after,
                                Map.of(),
                                none,
                                difference().removed().stream()
                                        .map(Column::name)
                                        .toList(),
                                difference().retyped(Map.of()));
                    case RENAME ->
                        new Migration(Migration.Action.MOVE, since, before, after, Map.of(), none, none, none);
                    case DROP -> new Migration(Migration.Action.DROP, since, before, after, Map.of(), none, none, none);
                });
    }

    /** Whether only a sync is sure to give the rows their values. A mistaken choice of rename then costs no data. */
    public boolean needsSync(Decision decision) {
        if (decision.choice() != Choice.MIGRATE) {
            return kind != Kind.TABLE_DROPPED;
        }
        ShapeDifference difference = difference();
        Map<String, String> renames = decision.renames();
        boolean nothingInDoubt = Stream.of(difference.removed(), difference.added())
                .anyMatch(columns -> columns.size() == renames.size());
        return !nothingInDoubt
                || !renames.equals(difference.certainRenames())
                || !difference.retyped(renames).isEmpty();
    }
}
