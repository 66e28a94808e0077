package io.lazaret.capture.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.event.Row;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The values of one logged row, still in the message's bytes. It is valid until the listener returns. */
public final class Tuple {
    private static final int NULL = -1;
    private static final int UNCHANGED = -2;
    private static final int MOST_COLUMNS = 1664;

    private final int[] offsets = new int[MOST_COLUMNS];
    private final int[] lengths = new int[MOST_COLUMNS];
    private byte[] bytes = new byte[0];

    Tuple read(ByteBuffer message) {
        bytes = message.array();
        int columns = message.getShort();
        for (int i = 0; i < columns; i++) {
            byte kind = message.get();
            if (kind == 't') {
                lengths[i] = message.getInt();
                offsets[i] = message.arrayOffset() + message.position();
                message.position(message.position() + lengths[i]);
            } else if (kind == 'n' || kind == 'u') {
                lengths[i] = kind == 'n' ? NULL : UNCHANGED;
            } else {
                throw new IllegalStateException("A column is not text");
            }
        }
        return this;
    }

    /** Whether the log left the value out, because it is stored apart from its row and did not change. */
    public boolean isUnchanged(int column) {
        return lengths[column] == UNCHANGED;
    }

    public int length(int column) {
        return Math.max(0, lengths[column]);
    }

    /** The driver gives each message an array of its own, so a row may keep it. */
    public Row.Builder row(int size) {
        return new Row.Builder(bytes, size);
    }

    /** For a row that this tuple has begun. */
    public void addTo(Row.Builder row, int column) {
        if (lengths[column] < 0) {
            row.add(null);
        } else {
            row.add(offsets[column], offsets[column] + lengths[column]);
        }
    }

    public @Nullable String text(int column) {
        return lengths[column] < 0 ? null : new String(bytes, offsets[column], lengths[column], UTF_8);
    }
}
