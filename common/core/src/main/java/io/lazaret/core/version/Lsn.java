package io.lazaret.core.version;

import java.util.Locale;

/** Positions in PostgreSQL's write-ahead log, to and from the text that PostgreSQL prints. */
public final class Lsn {
    private Lsn() {}

    public static String format(long lsn) {
        return (Long.toHexString(lsn >>> 32) + "/" + Long.toHexString(lsn & 0xFFFFFFFFL)).toUpperCase(Locale.ROOT);
    }

    public static long parse(String text) {
        int slash = text.indexOf('/');
        return (Long.parseLong(text, 0, slash, 16) << 32) | Long.parseLong(text, slash + 1, text.length(), 16);
    }
}
