package io.lazaret.core.text;

/** Makes users' text safe for a log or a terminal. */
public final class Terminal {
    private Terminal() {}

    /** Each character that a terminal would obey, or that would turn the line around, is spelled out. Line feeds and tabs stay. */
    public static String safe(String text) {
        var shown = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean obeyed = (Character.isISOControl(c) && c != '\n' && c != '\t')
                    || (c >= 0x2028 && c <= 0x202e)
                    || (c >= 0x2066 && c <= 0x2069);
            if (obeyed) {
                shown.append("\\u%04x".formatted((int) c));
            } else {
                shown.append(c);
            }
        }
        return shown.toString();
    }
}
