package io.lazaret.core.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.event.Row;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads back what {@link JsonOut} wrote. Anything else ends in an unchecked exception. */
final class JsonIn {
    private final byte[] bytes;
    private int at;

    JsonIn(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Passes over these bytes if they come next. */
    boolean skip(byte[] expected) {
        int end = at + expected.length;
        if (end > bytes.length || !Arrays.equals(bytes, at, end, expected, 0, expected.length)) {
            return false;
        }
        at = end;
        return true;
    }

    boolean skip(char mark) {
        if (bytes[at] != mark) {
            return false;
        }
        at++;
        return true;
    }

    boolean has(Field field) {
        return skip(field.lead);
    }

    JsonIn field(Field field) {
        return require(has(field));
    }

    /** Searches from the end, so a column of the same name, which comes earlier, is never taken for it. */
    JsonIn lastField(Field field) {
        at = bytes.length - field.lead.length;
        while (bytes[at] != ',' || !has(field)) {
            at--;
        }
        return this;
    }

    JsonIn expect(char mark) {
        return require(skip(mark));
    }

    private JsonIn require(boolean found) {
        if (!found) {
            throw new IllegalArgumentException("Not the expected JSON");
        }
        return this;
    }

    long number() {
        boolean negative = skip('-');
        int first = at;
        long number = 0;
        while (bytes[at] >= '0' && bytes[at] <= '9') {
            number = number * 10 + (bytes[at++] - '0');
        }
        require(at > first);
        return negative ? -number : number;
    }

    int integer() {
        return Math.toIntExact(number());
    }

    @Nullable
    String stringOrNull() {
        return bytes[at] == 'n' && skip(JsonOut.NULL) ? null : string();
    }

    Row.Builder row(int likelySize) {
        return new Row.Builder(bytes, likelySize);
    }

    /** Leaves a string that has no escape where it is. */
    void addTo(Row.Builder row) {
        int end = Scan.toSpecial(bytes, at + 1, bytes.length);
        if (bytes[at] == '"' && bytes[end] == '"') {
            row.add(at + 1, end);
            at = end + 1;
        } else {
            row.add(stringOrNull());
        }
    }

    String string() {
        int from = at + 1;
        int end = Scan.toSpecial(bytes, from, bytes.length);
        if (bytes[at] != '"' || bytes[end] != '"') {
            return new String(utf8(), UTF_8);
        }
        at = end + 1;
        return new String(bytes, from, end - from, UTF_8);
    }

    /** A string's bytes, with its escapes undone. */
    byte[] utf8() {
        expect('"');
        int end = Scan.toSpecial(bytes, at, bytes.length);
        while (bytes[end] != '"') {
            end = Scan.toSpecial(bytes, end + 2, bytes.length);
        }
        int from = at;
        var text = new byte[end - at];
        int size = 0;
        while (from < end) {
            byte next = bytes[from++];
            if (next == '\\') {
                next = bytes[from++];
                if (next == 'u') {
                    next = Byte.parseByte(new String(bytes, from, 4, UTF_8), 16);
                    from += 4;
                } else if (next != '"') {
                    next = (byte) JsonOut.ESCAPED.charAt(JsonOut.ESCAPES.indexOf(next));
                }
            }
            text[size++] = next;
        }
        at = end + 1;
        return size == text.length ? text : Arrays.copyOf(text, size);
    }

    int position() {
        return at;
    }

    byte[] since(int position) {
        return Arrays.copyOfRange(bytes, position, at);
    }
}
