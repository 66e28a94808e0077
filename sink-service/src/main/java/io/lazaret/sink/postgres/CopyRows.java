package io.lazaret.sink.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.event.Row;
import io.lazaret.core.wire.Scan;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/** Writes rows in COPY's text format, and sends them in pieces so that the server parses while more are written. */
final class CopyRows implements Row.Output {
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
            row.write(i, this);
        }
        return this;
    }

    CopyRows text(@Nullable String value) {
        if (value == null) {
            absent();
        } else {
            byte[] utf8 = value.getBytes(UTF_8);
            text(utf8, 0, utf8.length);
        }
        return this;
    }

    @Override
    public void absent() {
        beginField();
        escape('N');
    }

    @Override
    public void text(byte[] utf8, int from, int to) {
        beginField();
        for (int at = from; at < to; ) {
            int special = Scan.toSpecial(utf8, at, to);
            putPlain(utf8, at, special);
            if (special < to) {
                putSpecial(utf8[special]);
            }
            at = special + 1;
        }
    }

    private void putPlain(byte[] utf8, int from, int to) {
        for (int at = from; at < to; ) {
            if (size == BUFFER) {
                flush();
            }
            int length = Math.min(to - at, BUFFER - size);
            System.arraycopy(utf8, at, buffer, size, length);
            size += length;
            at += length;
        }
    }

    private void putSpecial(byte special) {
        switch (special) {
            case '\\' -> escape('\\');
            case '\t' -> escape('t');
            case '\n' -> escape('n');
            case '\r' -> escape('r');
            default -> put(special);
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
