package io.lazaret.core.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Appends JSON with no white space, escaping only what it must. */
final class JsonOut {
    static final byte[] NULL = "null".getBytes(UTF_8);
    static final String ESCAPED = "\"\\\n\r\t";
    static final String ESCAPES = "\"\\nrt";

    private static final int LARGEST_KEPT_BUFFER = 1 << 20;

    private byte[] buffer;
    private int size;

    JsonOut(int capacity) {
        buffer = new byte[capacity];
    }

    JsonOut field(Field field) {
        return raw(field.lead);
    }

    JsonOut raw(char mark) {
        room(1);
        buffer[size++] = (byte) mark;
        return this;
    }

    JsonOut raw(byte[] bytes) {
        append(bytes, 0, bytes.length);
        return this;
    }

    JsonOut number(long number) {
        if (number < 0) {
            return raw(Long.toString(number).getBytes(UTF_8));
        }
        int digits = 1;
        for (long rest = number; rest >= 10; rest /= 10) {
            digits++;
        }
        room(digits);
        size += digits;
        long rest = number;
        for (int i = 1; i <= digits; i++, rest /= 10) {
            buffer[size - i] = (byte) ('0' + rest % 10);
        }
        return this;
    }

    JsonOut string(@Nullable String text) {
        return text == null ? raw(NULL) : string(text.getBytes(UTF_8));
    }

    JsonOut string(byte[] utf8) {
        raw('"');
        for (int from = 0; ; ) {
            int special = Scan.toSpecial(utf8, from);
            append(utf8, from, special - from);
            if (special == utf8.length) {
                return raw('"');
            }
            escape(utf8[special]);
            from = special + 1;
        }
    }

    private void escape(byte special) {
        int known = ESCAPED.indexOf(special);
        raw('\\');
        if (known >= 0) {
            raw(ESCAPES.charAt(known));
        } else {
            raw('u').raw('0')
                    .raw('0')
                    .raw(Character.forDigit(special >> 4, 16))
                    .raw(Character.forDigit(special & 15, 16));
        }
    }

    /** What has been written, after which it begins again. */
    byte[] take() {
        byte[] bytes = Arrays.copyOf(buffer, size);
        size = 0;
        if (buffer.length > LARGEST_KEPT_BUFFER) {
            buffer = new byte[0];
        }
        return bytes;
    }

    private void append(byte[] bytes, int from, int length) {
        room(length);
        System.arraycopy(bytes, from, buffer, size, length);
        size += length;
    }

    private void room(int more) {
        if (more > buffer.length - size) {
            int needed = Math.addExact(size, more);
            buffer = Arrays.copyOf(buffer, Math.addExact(needed, needed / 8 + 256));
        }
    }
}
