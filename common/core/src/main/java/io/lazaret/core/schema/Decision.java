package io.lazaret.core.schema;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the targets are to make of a {@link ShapeChange}.
 *
 * @param columns for {@code MIGRATE}, one for each column that is gone or has a narrower or different type
 */
public record Decision(Choice choice, List<ColumnChoice> columns) {

    public enum Choice {
        /** Alter the table column by column, and keep its rows. */
        MIGRATE,
        /** Empty the table, give it the new shape, and load it again. */
        REBUILD,
        /** Give the table its new name. */
        RENAME,
        /** Leave the table as it is, with its last rows. */
        KEEP,
        DROP
    }

    public enum Fate {
        RENAME,
        KEEP_AS_NULL,
        DROP,
        RETYPE
    }

    /**
     * The fate of one column.
     *
     * @param name as it was before the change
     * @param to its new name, for {@code RENAME}
     */
    public record ColumnChoice(
            String name, Fate choice, @Nullable String to) {}

    public static Decision of(Choice choice) {
        return new Decision(choice, List.of());
    }

    Map<String, String> renames() {
        var renames = new TreeMap<String, String>();
        for (ColumnChoice column : columns) {
            if (column.to() != null) {
                renames.put(column.name(), column.to());
            }
        }
        return renames;
    }

    List<String> columnsWith(Fate fate) {
        return columns.stream()
                .filter(column -> column.choice() == fate)
                .map(ColumnChoice::name)
                .toList();
    }

    /** Such as {@code MIGRATE; note: RENAME to remark}. */
    public String describe() {
        var text = new StringBuilder(choice.name());
        columns.forEach(column -> text.append("; %s: %s%s"
                .formatted(column.name(), column.choice(), column.to() == null ? "" : " to " + column.to())));
        return text.toString();
    }
}
