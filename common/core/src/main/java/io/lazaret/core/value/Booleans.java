package io.lazaret.core.value;

import java.util.Locale;

/** The ways in which people and PostgreSQL write true and false. */
public final class Booleans {
    private Booleans() {}

    public static boolean parse(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> throw new BadValue("is not true or false");
        };
    }
}
