package io.lazaret.sink.atomic;

import com.github.luben.zstd.Zstd;
import io.lazaret.platform.kafka.ReplayMark;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive records of one partition, compressed into one row of the stage.
 *
 * @param first when its earliest unpublished record is due
 * @param last when its latest is
 */
@SuppressWarnings("ArrayRecordComponent") // It is only passed on.
public record Parcel(int partition, Commit first, Commit last, byte[] content) {
    /** A parcel ends with the record that passes this size. */
    static final int BYTES = 1 << 20;

    private static final int LEVEL = 1;
    private static final int HEAD = Integer.BYTES + Long.BYTES + Long.BYTES + 1 + Integer.BYTES;

    /** A topic record, which is published together with the transaction {@code due}. */
    @SuppressWarnings("ArrayRecordComponent")
    record Item(Commit due, @Nullable ReplayMark replay, byte[] value) {}

    static List<Parcel> pack(int partition, List<Item> items) {
        var parcels = new ArrayList<Parcel>();
        int start = 0;
        int size = 0;
        for (int end = 1; end <= items.size(); end++) {
            size += HEAD + items.get(end - 1).value().length;
            if (size >= BYTES || end == items.size()) {
                parcels.add(of(partition, items.subList(start, end), size));
                start = end;
                size = 0;
            }
        }
        return parcels;
    }

    private static Parcel of(int partition, List<Item> items, int size) {
        var buffer = ByteBuffer.allocate(size);
        Commit first = Commit.LAST;
        Commit last = Commit.FIRST;
        for (Item item : items) {
            first = first.min(item.due());
            last = last.max(item.due());
            ReplayMark replay = item.replay();
            buffer.putInt(item.due().epoch())
                    .putLong(item.due().position())
                    .putLong(replay == null ? -1 : replay.jobId())
                    .put((byte) (replay != null && replay.closesGap() ? 1 : 0))
                    .putInt(item.value().length)
                    .put(item.value());
        }
        return new Parcel(partition, first, last, Zstd.compress(buffer.array(), LEVEL));
    }

    List<Item> unpublished() {
        var buffer = ByteBuffer.wrap(Zstd.decompress(content));
        var items = new ArrayList<Item>();
        while (buffer.hasRemaining()) {
            var due = new Commit(buffer.getInt(), buffer.getLong());
            long job = buffer.getLong();
            boolean closesGap = buffer.get() == 1;
            var value = new byte[buffer.getInt()];
            buffer.get(value);
            if (!first.isAfter(due)) {
                items.add(new Item(due, job < 0 ? null : new ReplayMark(job, closesGap), value));
            }
        }
        return items;
    }
}
