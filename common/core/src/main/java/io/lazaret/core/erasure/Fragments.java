package io.lazaret.core.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.lazaret.core.event.CsvLayout;
import io.lazaret.core.event.RawEvent;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Guesses at a field's value in bytes that do not parse. */
final class Fragments {
    /** A shorter value, such as 42, may be anything, and counts only where the field would be. */
    private static final int DISTINCTIVE = 8;

    private static final CharMatcher PADDING = CharMatcher.anyOf(" :=\"'");
    private static final Splitter PIECES = Splitter.on(CharMatcher.anyOf("\"',;|{}[]\t\r\n"))
            .trimResults(PADDING)
            .omitEmptyStrings();

    private Fragments() {}

    static Set<String> thatMayBe(String field, RawEvent raw) {
        CsvLayout csv = raw.csv();
        String text = new String(raw.bytes(), csv == null ? UTF_8 : csv.charset());
        var found = new HashSet<String>();
        String previous = "";
        for (String piece : PIECES.split(text)) {
            if (piece.length() >= DISTINCTIVE || previous.equals(field)) {
                found.add(piece);
            }
            previous = piece;
        }
        if (csv != null) {
            List<String> cells =
                    Splitter.on(csv.delimiter()).trimResults(PADDING).splitToList(text);
            int column = csv.header().indexOf(field);
            if (column >= 0 && column < cells.size()) {
                found.add(cells.get(column));
            }
        }
        return found;
    }
}
