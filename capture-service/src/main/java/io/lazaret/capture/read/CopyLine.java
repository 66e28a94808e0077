package io.lazaret.capture.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.event.Row;
import io.lazaret.core.wire.Scan;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One row as {@code COPY TO} writes it: the same text as in the log, between tabs and with a few escapes. */
public final class CopyLine {
    private static final String ESCAPED = "bfnrtv";
    private static final String PLAIN = "\b\f\n\r\t\013";

    private final byte[] bytes;

    CopyLine(byte[] bytes) {
        this.bytes = bytes;
    }

    public int length() {
        return bytes.length;
    }

    public Row row(List<String> columns) {
        return row(columns, column -> true);
    }

    /** Leaves the other columns NULL, so that the key of a huge row costs no copy of it. */
    public Row row(List<String> columns, Predicate<String> wanted) {
        var row = new Row.Builder(bytes, columns.size());
        int start = 0;
        for (String column : columns) {
            int end = Scan.toSpecial(bytes, start, bytes.length);
            boolean escapes = false;
            while (bytes[end] != '\t' && bytes[end] != '\n') {
                escapes |= bytes[end] == '\\';
                end = Scan.toSpecial(bytes, end + 1, bytes.length);
            }
            if (!wanted.test(column)) {
                row.add(null);
            } else if (escapes) {
                row.add(unescape(start, end));
            } else {
                row.add(start, end);
            }
            start = end + 1;
        }
        return row.build(columns);
    }

    private @Nullable String unescape(int start, int end) {
        if (end - start == 2 && bytes[start + 1] == 'N') {
            return null;
        }
        var plain = new byte[end - start];
        int length = 0;
        int at = start;
        while (at < end) {
            byte next = bytes[at++];
            if (next == '\\') {
                next = bytes[at++];
                int control = ESCAPED.indexOf(next);
                next = control < 0 ? next : (byte) PLAIN.charAt(control);
            }
            plain[length++] = next;
        }
        return new String(plain, 0, length, UTF_8);
    }
}
