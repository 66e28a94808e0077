package io.lazaret.core.text;

import java.util.Locale;

/** A number with its noun, such as {@code 1 record} or {@code 40,000 records}. */
public final class Counts {
    private Counts() {}

    public static String text(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
