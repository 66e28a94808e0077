package io.lazaret.core.wire;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds where plain text ends in UTF-8, eight bytes at a time. */
public final class Scan {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH = 0x0101010101010101L;

    private Scan() {}

    /** The first quote, backslash or control character at or after {@code from}, or else {@code to}. */
    public static int toSpecial(byte[] bytes, int from, int to) {
        int at = from;
        for (int last = Math.min(to - 1, bytes.length - Long.BYTES); at <= last; at += Long.BYTES) {
            long word = (long) LONGS.get(bytes, at);
            long found = below(word ^ (EACH * '"'), 1) | below(word ^ (EACH * '\\'), 1) | below(word, ' ');
            if (found != 0) {
                return Math.min(to, at + Long.numberOfTrailingZeros(found) / Byte.SIZE);
            }
        }
        while (at < to && bytes[at] != '"' && bytes[at] != '\\' && (bytes[at] & 0xFF) >= ' ') {
            at++;
        }
        return Math.min(to, at);
    }

    /** Sets the top bit of the first byte under the bound. A borrow may set later ones too, but never an earlier one. */
    private static long below(long word, int bound) {
        return (word - EACH * bound) & ~word & (EACH << 7);
    }
}
