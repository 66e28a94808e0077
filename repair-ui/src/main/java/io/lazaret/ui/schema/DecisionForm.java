package io.lazaret.ui.schema;

import io.lazaret.control.schema.SchemaChangeView;
import io.lazaret.control.schema.SchemaDecisions.ColumnRequest;
import io.lazaret.core.schema.Decision;
import io.lazaret.core.schema.Decision.ColumnChoice;
import io.lazaret.core.schema.Decision.Fate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The choices of one schema change in words, and the way back from what was chosen. */
public record DecisionForm(SchemaChangeView change) {

    public record Option(String value, String label) {}

    /** One column that needs a choice. */
    public record Question(String column, String field, List<Option> options, String suggested) {}

    public List<Question> questions() {
        return change.suggestion().columns().stream()
                .map(suggested -> new Question(
                        suggested.name(),
                        fieldOf(suggested),
                        choicesFor(suggested)
                                .map(choice -> new Option(valueOf(choice), describe(choice)))
                                .toList(),
                        valueOf(suggested)))
                .toList();
    }

    List<ColumnRequest> columnsIn(Map<String, String> fields) {
        return change.suggestion().columns().stream()
                .flatMap(suggested ->
                        choicesFor(suggested).filter(choice -> valueOf(choice).equals(fields.get(fieldOf(suggested)))))
                .map(choice -> new ColumnRequest(choice.name(), choice.choice(), choice.to()))
                .toList();
    }

    private Stream<ColumnChoice> choicesFor(ColumnChoice suggested) {
        if (suggested.choice() == Fate.RETYPE) {
            return Stream.of(suggested);
        }
        return Stream.concat(
                change.columns().stream()
                        .filter(line -> line.change() == SchemaChangeView.Change.ADDED)
                        .map(line -> new ColumnChoice(suggested.name(), Fate.RENAME, line.name())),
                Stream.of(Fate.KEEP_AS_NULL, Fate.DROP).map(fate -> new ColumnChoice(suggested.name(), fate, null)));
    }

    private static String fieldOf(ColumnChoice column) {
        return "column." + column.name();
    }

    private static String valueOf(ColumnChoice column) {
        return column.to() == null ? column.choice().name() : "RENAME " + column.to();
    }

    public String describe(ColumnChoice column) {
        return switch (column.choice()) {
            case RENAME -> "Rename to " + column.to();
            case KEEP_AS_NULL -> "Keep as NULL";
            case DROP -> "Drop";
            case RETYPE -> "Retype, and reload its values";
        };
    }

    public String label(Decision.Choice choice) {
        return switch (choice) {
            case MIGRATE -> "Migrate the table";
            case REBUILD -> "Rebuild the table";
            case RENAME -> "Rename the table";
            case KEEP -> "Keep the old table";
            case DROP -> "Drop the old table";
        };
    }

    public String consequence(Decision.Choice choice) {
        String successor =
                change.newTable() == null ? "" : " %s is loaded as a new table.".formatted(change.newTable());
        return switch (choice) {
            case MIGRATE -> "Its rows stay. A column that is dropped or kept as NULL loses its values for good.";
            case REBUILD ->
                "It is emptied, takes the new columns and key, and is loaded again. Readers miss rows until then.";
            case RENAME -> "It keeps its rows, grants and views, and a sync checks it.";
            case KEEP -> "It stays with its last rows, and is no longer written." + successor;
            case DROP -> "Its rows are gone for good." + successor;
        };
    }
}
