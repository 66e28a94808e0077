package io.lazaret.core.text;

import java.util.List;
import java.util.Locale;

/** Amounts of bytes as people read them, in the units of the configuration: a KB is 1024 bytes. */
public final class Sizes {
    private static final List<String> UNITS = List.of("KB", "MB", "GB", "TB", "PB");

    private Sizes() {}

    public static String text(long bytes) {
        if (Math.abs((double) bytes) < 1024) {
            return bytes + " B";
        }
        double amount = bytes / 1024.0;
        int unit = 0;
        while (Math.abs(amount) >= 1024 && unit < UNITS.size() - 1) {
            amount /= 1024;
            unit++;
        }
        return String.format(Locale.ROOT, "%.1f %s", amount, UNITS.get(unit));
    }
}
