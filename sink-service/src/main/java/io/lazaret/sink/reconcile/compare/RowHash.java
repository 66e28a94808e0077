package io.lazaret.sink.reconcile.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.event.Row;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.StringJoiner;

/**
 * The checksum of a row or a key, for an end that has no SQL. It equals PostgreSQL's {@code hashtextextended(row(…)::text,
 * seed)}: Bob Jenkins's lookup3, which hash partitioning keeps from ever changing. Each reconciliation has a seed of its
 * own, so that no collision outlasts one.
 */
public record RowHash(long seed) {
    private static final int START = 0x9e3779b9 + 3923095;
    private static final int BLOCK = 12;
    private static final int[] MIX_ROTATIONS = {4, 6, 8, 16, 19, 4};
    private static final int[] FINAL_ROTATIONS = {14, 11, 25, 16, 4, 14, 24};
    private static final String QUOTED = "\"\\(), \t\n\u000b\f\r";

    public long of(Row row) {
        byte[] text = recordText(row).getBytes(UTF_8);
        int[] state = new int[3];
        Arrays.fill(state, START + text.length);
        if (seed != 0) {
            state[0] += (int) (seed >>> Integer.SIZE);
            state[1] += (int) seed;
            mix(state);
        }
        int blocks = text.length / BLOCK;
        ByteBuffer words =
                ByteBuffer.wrap(Arrays.copyOf(text, (blocks + 1) * BLOCK)).order(ByteOrder.LITTLE_ENDIAN);
        for (int block = 0; block < blocks; block++) {
            for (int i = 0; i < state.length; i++) {
                state[i] += words.getInt();
            }
            mix(state);
        }
        state[0] += words.getInt();
        state[1] += words.getInt();
        state[2] += words.getInt() << Byte.SIZE;
        finish(state);
        return ((long) state[1] << Integer.SIZE) | Integer.toUnsignedLong(state[2]);
    }

    private static void mix(int[] state) {
        for (int step = 0; step < MIX_ROTATIONS.length; step++) {
            int own = step % 3;
            int previous = (step + 2) % 3;
            state[own] = (state[own] - state[previous]) ^ Integer.rotateLeft(state[previous], MIX_ROTATIONS[step]);
            state[previous] += state[(step + 1) % 3];
        }
    }

    private static void finish(int[] state) {
        for (int step = 0; step < FINAL_ROTATIONS.length; step++) {
            int own = (step + 2) % 3;
            int previous = state[(step + 1) % 3];
            state[own] = (state[own] ^ previous) - Integer.rotateLeft(previous, FINAL_ROTATIONS[step]);
        }
    }

    /** PostgreSQL's text of a record, in which NULL and the empty string differ. */
    private static String recordText(Row row) {
        var text = new StringJoiner(",", "(", ")");
        for (int i = 0; i < row.size(); i++) {
            String value = row.value(i);
            if (value == null) {
                text.add("");
            } else if (value.isEmpty() || value.chars().anyMatch(character -> QUOTED.indexOf(character) >= 0)) {
                text.add('"' + value.replace("\\", "\\\\").replace("\"", "\"\"") + '"');
            } else {
                text.add(value);
            }
        }
        return text.toString();
    }
}
