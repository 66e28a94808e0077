package io.lazaret.platform.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.blob.Blobs;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Arrays;

/** A record too large for a broker's default limit is stored as a blob, and the topic carries a reference to it. */
final class LargeRecords {
    private static final int LARGEST_INLINE = 900 << 10;
    private static final String FOLDER = "large";
    private static final byte[] PREFIX = "{\"format\":1,\"kind\":\"reference\",\"blob\":\"".getBytes(UTF_8);
    private static final String SUFFIX = "\"}";

    private final Blobs blobs;

    LargeRecords(Blobs blobs) {
        this.blobs = blobs;
    }

    byte[] shrink(byte[] value) {
        if (value.length <= LARGEST_INLINE) {
            return value;
        }
        try {
            return (new String(PREFIX, UTF_8) + blobs.put(FOLDER, out -> out.write(value)) + SUFFIX).getBytes(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    byte[] resolve(byte[] value) {
        if (value.length < PREFIX.length || !Arrays.equals(value, 0, PREFIX.length, PREFIX, 0, PREFIX.length)) {
            return value;
        }
        String name = new String(value, PREFIX.length, value.length - PREFIX.length - SUFFIX.length(), UTF_8);
        try (InputStream in = blobs.open(name)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE,
                    "MISSING_BLOB",
                    "The large record %s cannot be read, and nothing after it was skipped. Every service needs the same blobs and keys folders."
                            .formatted(name),
                    e);
        }
    }

    void deleteOlderThan(Instant limit) throws IOException {
        blobs.deleteOlderThan(FOLDER, limit);
    }
}
