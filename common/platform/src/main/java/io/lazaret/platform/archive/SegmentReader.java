package io.lazaret.platform.archive;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.lazaret.platform.kafka.TopicBatch;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** The records of a segment whose checksum has been found right, in the order of their partitions. */
public final class SegmentReader implements AutoCloseable {
    private static final int MOST_BYTES = 8 << 20;

    private final String name;
    private final DataInputStream in;
    private final RecordHeaders noHeaders = new RecordHeaders();
    private boolean ended;

    SegmentReader(String name, InputStream opened) throws IOException {
        this.name = name;
        in = new DataInputStream(new BufferedInputStream(new ZstdInputStreamNoFinalizer(opened), 128 << 10));
    }

    /** The records that are left, up to so many at a time, and fewer where they are large. */
    public Iterable<List<TopicBatch.Entry>> chunks(int most) {
        return () -> Stream.generate(() -> next(most))
                .takeWhile(some -> !some.isEmpty())
                .iterator();
    }

    private List<TopicBatch.Entry> next(int most) {
        var entries = new ArrayList<TopicBatch.Entry>();
        try {
            for (long bytes = 0; !ended && entries.size() < most && bytes < MOST_BYTES; ) {
                int partition = in.readInt();
                ended = partition == SegmentWriter.NONE;
                if (!ended) {
                    long offset = in.readLong();
                    int keyLength = in.readInt();
                    byte[] key = keyLength == SegmentWriter.NONE ? null : read(keyLength);
                    byte[] value = read(in.readInt());
                    entries.add(new TopicBatch.Entry(partition, offset, key, value, noHeaders));
                    bytes += value.length;
                }
            }
        } catch (IOException e) {
            throw unopenable(name);
        }
        return entries;
    }

    private byte[] read(int length) throws IOException {
        var bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    static UnreadableSegment unopenable(String name) {
        return new UnreadableSegment(name, "has the right checksum, but does not open with this process's keys");
    }

    @Override
    public void close() {
        try {
            in.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
