package io.lazaret.core.contract;

import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.Times;
import java.time.ZoneOffset;
import java.util.Currency;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** The formats that a field can ask for by name. */
public enum Format {
    CURRENCY("an ISO 4217 code"),
    COUNTRY("an ISO 3166 two-letter code"),
    EMAIL("an e-mail address"),
    UUID("a UUID"),
    DATE("a date such as 2026-01-31"),
    TIMESTAMP("a timestamp such as 2026-01-31T09:30:00Z");

    private static final Set<String> CURRENCIES = Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toSet());
    private static final Set<String> COUNTRIES = new HashSet<>(List.of(Locale.getISOCountries()));
    private static final int LONGEST_ADDRESS = 254;
    private static final int UUID_LENGTH = 36;

    private final String words;

    Format(String words) {
        this.words = words;
    }

    String words() {
        return words;
    }

    public boolean fits(String text) {
        return switch (this) {
            case CURRENCY -> CURRENCIES.contains(text);
            case COUNTRY -> COUNTRIES.contains(text);
            case EMAIL -> isEmail(text);
            case UUID -> isUuid(text);
            case DATE -> reads(() -> Times.date(text));
            case TIMESTAMP -> reads(() -> Times.timestamp(text, ZoneOffset.UTC));
        };
    }

    /** Dotted words, an at sign, and a domain of two labels or more. Letters of any script count. */
    private static boolean isEmail(String text) {
        int at = text.indexOf('@');
        return at > 0
                && text.length() <= LONGEST_ADDRESS
                && text.lastIndexOf('.') > at
                && isDotted(text, 0, at, "!#$%&'*+/=?^_`{|}~-")
                && isDotted(text, at + 1, text.length(), "-");
    }

    private static boolean isDotted(String text, int start, int end, String signs) {
        char previous = '.';
        for (int i = start; i < end; i++) {
            char c = text.charAt(i);
            if (c == '.' ? previous == '.' : !isWordCharacter(c) && signs.indexOf(c) < 0) {
                return false;
            }
            previous = c;
        }
        return previous != '.';
    }

    private static boolean isWordCharacter(char c) {
        if (c < 0x80) {
            return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z');
        }
        int type = Character.getType(c);
        return Character.isLetterOrDigit(c)
                || type == Character.NON_SPACING_MARK
                || type == Character.COMBINING_SPACING_MARK;
    }

    private static boolean isUuid(String text) {
        if (text.length() != UUID_LENGTH) {
            return false;
        }
        for (int i = 0; i < UUID_LENGTH; i++) {
            boolean hyphen = i == 8 || i == 13 || i == 18 || i == 23;
            if (hyphen ? text.charAt(i) != '-' : !HexFormat.isHexDigit(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private static boolean reads(Runnable reader) {
        try {
            reader.run();
            return true;
        } catch (BadValue e) {
            return false;
        }
    }
}
