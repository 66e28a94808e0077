package io.lazaret.platform.archive;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import io.lazaret.platform.kafka.TopicBatch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Compresses records into memory as they come. {@link SegmentFiles#write} makes a file of them. */
public final class SegmentWriter implements AutoCloseable {
    /** In place of a partition it ends the records, and in place of a length it says that there is no key. */
    static final int NONE = -1;

    private static final int LEVEL = 1;
    private static final int FRAME_BYTES = 512 << 10;
    private static final int FIXED_BYTES = 3 * Integer.BYTES + Long.BYTES;

    private final List<byte[]> frames = new ArrayList<>();
    private final ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(LEVEL);
    private ByteBuffer plain = ByteBuffer.allocate(FRAME_BYTES);
    private byte[] packed = {};

    public void add(TopicBatch.Entry entry) {
        byte[] key = entry.key();
        makeRoom(FIXED_BYTES + (key == null ? 0 : key.length) + entry.value().length);
        plain.putInt(entry.partition()).putLong(entry.offset());
        if (key == null) {
            plain.putInt(NONE);
        } else {
            plain.putInt(key.length).put(key);
        }
        plain.putInt(entry.value().length).put(entry.value());
    }

    private void makeRoom(int bytes) {
        if (plain.remaining() < bytes) {
            endFrame();
            if (plain.capacity() < bytes) {
                plain = ByteBuffer.allocate(bytes);
            }
        }
    }

    /** Whole frames cost less than one stream, and read like it. */
    private void endFrame() {
        if (plain.position() == 0) {
            return;
        }
        int bound = (int) Zstd.compressBound(plain.position());
        if (packed.length < bound) {
            packed = new byte[bound];
        }
        int length = zstd.compressByteArray(packed, 0, bound, plain.array(), 0, plain.position());
        frames.add(Arrays.copyOf(packed, length));
        plain.clear();
    }

    void finishInto(OutputStream file) throws IOException {
        makeRoom(Integer.BYTES);
        plain.putInt(NONE);
        endFrame();
        close();
        for (byte[] frame : frames) {
            file.write(frame);
        }
    }

    @Override
    public void close() {
        zstd.close();
    }
}
