package io.lazaret.core.value;

import org.jspecify.annotations.Nullable;

/** What PostgreSQL's numbers, dates and timestamps can hold besides ordinary values. */
public enum NonFinite {
    NEGATIVE_INFINITY("-Infinity"),
    INFINITY("Infinity"),
    NAN("NaN");

    private final String text;

    NonFinite(String text) {
        this.text = text;
    }

    static @Nullable NonFinite of(String text) {
        return switch (text) {
            case "Infinity", "infinity" -> INFINITY;
            case "-Infinity", "-infinity" -> NEGATIVE_INFINITY;
            case "NaN" -> NAN;
            default -> null;
        };
    }

    String text() {
        return text;
    }
}
