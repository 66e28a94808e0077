package io.lazaret.core.schema;

import com.google.re2j.Pattern;

/** A name pattern in which {@code *} stands for any text and {@code ?} for one character. Case counts. */
public final class Glob {
    private final String text;
    private final Pattern pattern;

    public Glob(String text) {
        this.text = text;
        this.pattern = Pattern.compile(
                Pattern.quote(text).replaceAll("\\\\\\*", ".*").replaceAll("\\\\\\?", "."), Pattern.DOTALL);
    }

    public boolean matches(String name) {
        return pattern.matches(name);
    }

    @Override
    public String toString() {
        return text;
    }
}
