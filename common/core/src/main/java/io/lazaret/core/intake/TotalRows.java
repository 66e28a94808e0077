package io.lazaret.core.intake;

import io.lazaret.core.event.CsvLayout;
import java.util.List;
import java.util.regex.Pattern;

/** Knows the row of sums that people put under a table. It may pass every rule, and would then double every figure. */
final class TotalRows {
    private static final Pattern LABEL = Pattern.compile(
            "(grand )?(totals?|totale|totaal|sum|summe|gesamt|gesamtsumme|suma|somme):?", Pattern.CASE_INSENSITIVE);
    private static final Pattern NUMBER = Pattern.compile("[-+0-9., ]+");

    private TotalRows() {}

    /** Whether the first cell that holds anything is such a label, and the others hold only numbers. */
    static boolean isOne(byte[] record, CsvLayout layout) {
        List<String> cells = Cells.of(new String(record, layout.charset()), layout.delimiter(), layout.padded());
        List<String> filled = cells == null
                ? List.of()
                : cells.stream()
                        .map(String::strip)
                        .filter(cell -> !cell.isEmpty())
                        .toList();
        return filled.size() > 1
                && LABEL.matcher(filled.get(0)).matches()
                && filled.stream().skip(1).allMatch(NUMBER.asMatchPredicate());
    }
}
