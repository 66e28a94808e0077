package io.lazaret.platform.archive;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.lazaret.platform.kafka.TopicBatch;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Compresses records into memory as they come. {@link SegmentFiles#write} makes a file of them. */
public final class SegmentWriter implements AutoCloseable {
    /** In place of a partition it ends the records, and in place of a length it says that there is no key. */
    static final int NONE = -1;

    static final int BUFFER = 128 << 10;
    private static final int LEVEL = 1;

    private final ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    private final DataOutputStream out;

    public SegmentWriter() throws IOException {
        out = new DataOutputStream(
                new BufferedOutputStream(new ZstdOutputStreamNoFinalizer(compressed, LEVEL), BUFFER));
    }

    public void add(TopicBatch.Entry entry) throws IOException {
        out.writeInt(entry.partition());
        out.writeLong(entry.offset());
        byte[] key = entry.key();
        out.writeInt(key == null ? NONE : key.length);
        if (key != null) {
            out.write(key);
        }
        out.writeInt(entry.value().length);
        out.write(entry.value());
    }

    void finishInto(OutputStream file) throws IOException {
        out.writeInt(NONE);
        out.close();
        compressed.writeTo(file);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
