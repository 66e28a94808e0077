package io.lazaret.core.mask;

/** Hides what text says and keeps how it is built, so that a format fault shows without the data. */
final class Shapes {
    private static final int LONGEST = 2_000;

    private Shapes() {}

    /** Letters become x or X and digits 9. ASCII punctuation stays, and what does not print is made visible. */
    static String of(String text) {
        var shape = new StringBuilder();
        text.codePoints().limit(LONGEST).forEach(c -> shape.append(of(c)));
        return text.codePointCount(0, text.length()) > LONGEST ? shape + "…" : shape.toString();
    }

    /** Never shows more than half of the text. */
    static String withLast(String text, int characters) {
        int shown = Math.min(characters, text.codePointCount(0, text.length()) / 2);
        int cut = text.offsetByCodePoints(text.length(), -shown);
        return of(text.substring(0, cut)) + text.substring(cut);
    }

    private static char of(int c) {
        if (Character.isLetter(c)) {
            return Character.isUpperCase(c) ? 'X' : 'x';
        }
        if (Character.isDigit(c)) {
            return '9';
        }
        if (c < ' ' && c != '\n') {
            return (char) ('␀' + c);
        }
        return c < 0x7f || c == 0xfffd ? (char) c : '*';
    }
}
