package io.lazaret.core.value;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an array as PostgreSQL prints it. Further dimensions become lists in lists, and bounds are left out. */
final class ArrayText {
    private static final int MOST_DIMENSIONS = 6;

    private final String text;
    private final ColumnReader element;
    private int at;

    private ArrayText(String text, ColumnReader element) {
        this.text = text;
        this.element = element;
        this.at = text.startsWith("[") ? text.indexOf('=') + 1 : 0;
    }

    static List<@Nullable Object> read(String text, ColumnReader element) {
        return new ArrayText(text, element).list(1);
    }

    private List<@Nullable Object> list(int dimension) {
        if (next() != '{' || dimension > MOST_DIMENSIONS) {
            throw notAnArray();
        }
        List<@Nullable Object> items = new ArrayList<>();
        if (peek() == '}') {
            at++;
            return items;
        }
        do {
            items.add(
                    switch (peek()) {
                        case '{' -> list(dimension + 1);
                        case '"' -> quoted();
                        default -> bare();
                    });
        } while (next() == ',');
        return items;
    }

    private @Nullable Object quoted() {
        var out = new StringBuilder();
        at++;
        for (char c = next(); c != '"'; c = next()) {
            out.append(c == '\\' ? next() : c);
        }
        return element.read(out.toString());
    }

    private @Nullable Object bare() {
        int first = at;
        while (peek() != ',' && peek() != '}') {
            at++;
        }
        String item = text.substring(first, at);
        return item.equals("NULL") ? null : element.read(item);
    }

    private char next() {
        char c = peek();
        at++;
        return c;
    }

    private char peek() {
        if (at >= text.length()) {
            throw notAnArray();
        }
        return text.charAt(at);
    }

    private static BadValue notAnArray() {
        return new BadValue("is not an array");
    }
}
