package io.lazaret.core.text;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;

/** Compiles users' patterns. RE2/J spells every counted repeat out, so nested ones could fill the heap. */
public final class Patterns {
    private static final int MOST_GROUP_REPEATS = 1000;
    private static final Pattern GROUP_REPEAT = Pattern.compile("\\)\\{(?:\\d+,)?(\\d{1,4}),?\\}");

    private Patterns() {}

    public static Pattern compile(String regex) {
        long repeats = 1;
        for (Matcher group = GROUP_REPEAT.matcher(regex); group.find(); ) {
            repeats *= Math.max(1, Integer.parseInt(group.group(1)));
            if (repeats > MOST_GROUP_REPEATS) {
                throw new PatternSyntaxException(
                        "the counts of its repeated groups multiply to over %d; use + or * and a length check"
                                .formatted(MOST_GROUP_REPEATS),
                        regex);
            }
        }
        return Pattern.compile(regex);
    }
}
