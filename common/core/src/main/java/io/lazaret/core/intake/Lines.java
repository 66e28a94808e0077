package io.lazaret.core.intake;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Divides bytes into records without decoding them, in bounded memory. A CSV parser would stop at a broken quote, or
 * swallow the rest of the file; here such a record ends with its first line, and the next line begins afresh.
 */
final class Lines {
    /** For a format in which no quote hides a line break. */
    static final int NO_DELIMITER = -2;

    private static final int END = -1;

    /** A record's bytes without their line break, and the line on which they begin. */
    @SuppressWarnings("ArrayRecordComponent") // Handed on at once, and never compared.
    record Line(long number, byte[] bytes, boolean cutShort) {}

    private final InputStream in;
    private final int delimiter;
    private final boolean padded;
    private byte[] buffer = new byte[64 << 10];
    private int start;
    private int limit;
    private long number = 1;
    private long total;

    Lines(InputStream in, int delimiter, boolean padded) {
        this.padded = padded;
        this.in = in;
        this.delimiter = delimiter;
    }

    @Nullable
    Line next() throws IOException {
        if (at(0) == END) {
            return null;
        }
        int length = delimiter == NO_DELIMITER ? lineLength() : recordLength();
        boolean cutShort = length > RecordReader.LARGEST_RECORD;
        var line = new Line(number, Arrays.copyOfRange(buffer, start, start + (cutShort ? 4096 : length)), cutShort);
        for (int i = 0; i < length; i++) {
            if (buffer[start + i] == '\n' || (buffer[start + i] == '\r' && at(i + 1) != '\n')) {
                number++;
            }
        }
        start += length;
        while (!endsLine(at(0))) {
            start++;
        }
        int lineBreak = at(0) == END ? 0 : at(0) == '\r' && at(1) == '\n' ? 2 : 1;
        start += lineBreak;
        number++;
        return line;
    }

    private int lineLength() throws IOException {
        int length = 0;
        while (length <= RecordReader.LARGEST_RECORD && !endsLine(at(length))) {
            length++;
        }
        return length;
    }

    private int recordLength() throws IOException {
        int length = 0;
        for (int previous = delimiter; length <= RecordReader.LARGEST_RECORD; length++) {
            int next = at(length);
            if (endsLine(next)) {
                return length;
            }
            if (next == '"' && previous == delimiter) {
                length = closingQuote(length);
                if (length == END) {
                    return lineLength();
                }
            }
            previous = padded && next == ' ' ? previous : next;
        }
        return lineLength();
    }

    private int closingQuote(int opening) throws IOException {
        for (int i = opening + 1; i <= RecordReader.LARGEST_RECORD && at(i) != END; i++) {
            if (at(i) == '"') {
                int next = at(i + 1);
                if (next != '"') {
                    return next == delimiter || endsLine(next) ? i : END;
                }
                i++;
            }
        }
        return END;
    }

    private static boolean endsLine(int next) {
        return next == '\n' || next == '\r' || next == END;
    }

    private int at(int offset) throws IOException {
        return start + offset < limit || fill(offset) ? buffer[start + offset] & 0xFF : END;
    }

    private boolean fill(int offset) throws IOException {
        System.arraycopy(buffer, start, buffer, 0, limit - start);
        limit -= start;
        start = 0;
        if (offset >= buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * offset);
        }
        int read = in.readNBytes(buffer, limit, buffer.length - limit);
        limit += read;
        total += read;
        if (total > RecordReader.LARGEST_FILE) {
            throw RecordReader.tooLarge();
        }
        return offset < limit;
    }
}
