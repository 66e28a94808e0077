package io.lazaret.core.value;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Exact decimals, within limits that keep arithmetic on them quick. */
public final class Numbers {
    /** The most characters of a number, and the largest exponent either way. */
    public static final int LIMIT = 1000;

    private static final int DIGITS_IN_A_LONG = 18;
    private static final Pattern GRAMMAR = Pattern.compile("[+-]?([0-9]+(\\.[0-9]*)?|\\.[0-9]+)([eE][+-]?[0-9]{1,9})?");

    private Numbers() {}

    /** Reads ASCII digits with an optional sign, decimal point and exponent. */
    public static BigDecimal parse(String text) {
        int length = text.length();
        if (length > DIGITS_IN_A_LONG) {
            return parseAnyForm(text);
        }
        int start = text.startsWith("-") ? 1 : 0;
        int point = -1;
        long unscaled = 0;
        for (int i = start; i < length; i++) {
            char c = text.charAt(i);
            if (c >= '0' && c <= '9') {
                unscaled = unscaled * 10 + (c - '0');
            } else if (c == '.' && point < 0 && i > start) {
                point = i;
            } else {
                return parseAnyForm(text);
            }
        }
        if (length == start) {
            throw notANumber();
        }
        return BigDecimal.valueOf(start == 0 ? unscaled : -unscaled, point < 0 ? 0 : length - point - 1);
    }

    public static boolean isNumber(String text) {
        try {
            parse(text);
            return true;
        } catch (BadValue e) {
            return false;
        }
    }

    private static BigDecimal parseAnyForm(String text) {
        if (text.length() > LIMIT) {
            throw tooLarge();
        }
        if (!GRAMMAR.matcher(text).matches()) {
            throw notANumber();
        }
        return bounded(new BigDecimal(text));
    }

    /** Refuses a number such as 1e999999999, which is short to write and takes a gigabyte to add to. */
    public static BigDecimal bounded(BigDecimal number) {
        if (number.scale() > LIMIT || number.scale() < -LIMIT || number.precision() > LIMIT) {
            throw tooLarge();
        }
        return number;
    }

    /** Decimal places, not counting trailing zeros. */
    public static int places(BigDecimal number) {
        return number.scale() <= 0 ? 0 : Math.max(0, number.stripTrailingZeros().scale());
    }

    private static BadValue notANumber() {
        return new BadValue("is not a number");
    }

    private static BadValue tooLarge() {
        return new BadValue("has more than " + LIMIT + " digits or an exponent beyond " + LIMIT);
    }
}
