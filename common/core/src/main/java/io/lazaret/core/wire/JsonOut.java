package io.lazaret.core.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.event.Row;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Appends JSON with no white space, escaping only what it must. */
final class JsonOut implements Row.Output {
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
        text(utf8, 0, utf8.length);
        return this;
    }

    @Override
    public void text(byte[] utf8, int from, int to) {
        raw('"');
        for (int at = from; at <= to; ) {
            int special = Scan.toSpecial(utf8, at, to);
            append(utf8, at, special - at);
            if (special < to) {
                escape(utf8[special]);
            }
            at = special + 1;
        }
        raw('"');
    }

    @Override
    public void absent() {
        raw(NULL);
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
