package io.lazaret.system.kit;

import java.util.List;
import java.util.regex.Pattern;

public final class Patterns {
    private Patterns() {}

    /** The first group of each match. */
    public static List<String> captures(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
