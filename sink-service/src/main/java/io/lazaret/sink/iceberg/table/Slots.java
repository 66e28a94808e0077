package io.lazaret.sink.iceberg.table;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An array of zeroed slots of a few words each. A large one lies outside the heap, in a mapped file without a name. */
final class Slots implements Closeable {
    static final int WORDS = 6;
    private static final int BYTES = WORDS * Long.BYTES;
    private static final int MOST_IN_HEAP = 1 << 11;
    private static final int CHUNK_BITS = 24;
    private static final long CHUNK = 1L << CHUNK_BITS;

    private final long count;
    private final LongBuffer[] chunks;
    private final @Nullable FileChannel file;

    private Slots(long count, LongBuffer[] chunks, @Nullable FileChannel file) {
        this.count = count;
        this.chunks = chunks;
        this.file = file;
    }

    static Slots inHeap(int count) {
        return new Slots(count, new LongBuffer[] {LongBuffer.allocate(count * WORDS)}, null);
    }

    static Slots of(long count, Path folder) throws IOException {
        if (count <= MOST_IN_HEAP) {
            return inHeap((int) count);
        }
        Path path = Files.createDirectories(folder).resolve(UUID.randomUUID().toString());
        var file = FileChannel.open(path, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
        try {
            fill(file, count * BYTES);
            var chunks = new LongBuffer[(int) ((count + CHUNK - 1) / CHUNK)];
            for (int i = 0; i < chunks.length; i++) {
                chunks[i] = file.map(
                                FileChannel.MapMode.READ_WRITE,
                                i * CHUNK * BYTES,
                                Math.min(CHUNK, count - i * CHUNK) * BYTES)
                        .order(ByteOrder.nativeOrder())
                        .asLongBuffer();
            }
            return new Slots(count, chunks, file);
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /** A full disk then shows here as an exception, and not later as a fault in memory. */
    private static void fill(FileChannel file, long bytes) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(1 << 18);
        for (long done = 0; done < bytes; ) {
            done += file.write(zeros.clear().limit((int) Math.min(zeros.capacity(), bytes - done)));
        }
    }

    long count() {
        return count;
    }

    long get(long slot, int word) {
        return chunks[(int) (slot >>> CHUNK_BITS)].get((int) (slot & (CHUNK - 1)) * WORDS + word);
    }

    void set(long slot, int word, long value) {
        chunks[(int) (slot >>> CHUNK_BITS)].put((int) (slot & (CHUNK - 1)) * WORDS + word, value);
    }

    /** Gives the disk back now, although the mapping lasts until it is collected. No slot may be used afterwards. */
    @Override
    public void close() throws IOException {
        if (file != null && file.isOpen()) {
            try (file) {
                file.truncate(0);
            }
        }
    }
}
