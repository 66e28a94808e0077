package io.lazaret.sink.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.event.Row;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/** Writes rows in COPY's text format, and sends them in pieces so that the server parses while more are written. */
final class CopyRows {
    private static final int BUFFER = 64 << 10;
    private static final byte[] HEX = "0123456789abcdef".getBytes(UTF_8);

    private final CopyIn copy;
    private final byte[] buffer = new byte[BUFFER];
    private int size;
    private boolean inRow;

    CopyRows(CopyIn copy) {
        this.copy = copy;
    }

    CopyRows values(Row row) {
        for (int i = 0; i < row.size(); i++) {
            text(row.value(i));
        }
        return this;
    }

    CopyRows text(@Nullable String value) {
        beginField();
        if (value == null) {
            escape('N');
            return this;
        }
        int plain = putPlain(value);
        if (plain < value.length()) {
            putEscaped(value.substring(plain));
        }
        return this;
    }

    /** Most text is short, ASCII and needs no escape. Copies as much as is so and has room, and says how much. */
    private int putPlain(String value) {
        int start = size;
        int length = Math.min(value.length(), BUFFER - start);
        int done = 0;
        for (; done < length; done++) {
            char next = value.charAt(done);
            if (next < ' ' || next > '~' || next == '\\') {
                break;
            }
            buffer[start + done] = (byte) next;
        }
        size = start + done;
        return done;
    }

    private void putEscaped(String value) {
        for (byte next : value.getBytes(UTF_8)) {
            switch (next) {
                case '\\' -> escape('\\');
                case '\t' -> escape('t');
                case '\n' -> escape('n');
                case '\r' -> escape('r');
                default -> put(next);
            }
        }
    }

    /** For versions and hashes, which are far shorter than the buffer. */
    CopyRows bytes(byte[] value) {
        beginField();
        escape('\\');
        put('x');
        if (BUFFER - size < 2 * value.length) {
            flush();
        }
        int end = size;
        for (byte next : value) {
            buffer[end++] = HEX[(next >> 4) & 15];
            buffer[end++] = HEX[next & 15];
        }
        size = end;
        return this;
    }

    void endRow() {
        put('\n');
        inRow = false;
    }

    private void beginField() {
        if (inRow) {
            put('\t');
        }
        inRow = true;
    }

    private void escape(char letter) {
        put('\\');
        put(letter);
    }

    private void put(int next) {
        if (size == BUFFER) {
            flush();
        }
        buffer[size++] = (byte) next;
    }

    void flush() {
        try {
            copy.writeToCopy(buffer, 0, size);
            size = 0;
        } catch (SQLException e) {
            throw Session.unchecked(e);
        }
    }
}
