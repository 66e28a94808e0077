package io.lazaret.sink.iceberg.table;

import io.lazaret.core.version.Version;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** What tells the rows of one key apart: a change's version, or an event's version and content hash. */
public record Stamp(long first, long second, long third) {
    private static final int DIGITS = 16;

    public static Stamp of(Version version) {
        return new Stamp(
                version.epoch(), version.position(), ((long) version.order() << Integer.SIZE) | version.revision());
    }

    public static Stamp ofEvent(long version, String contentHash) {
        return new Stamp(
                version,
                HexFormat.fromHexDigitsToLong(contentHash, 0, DIGITS),
                HexFormat.fromHexDigitsToLong(contentHash, DIGITS, 2 * DIGITS));
    }

    /** A row that somebody added by hand has no version, and is older than every change. */
    public static Version versionIn(@Nullable Object cell) {
        if (!(cell instanceof ByteBuffer buffer) || buffer.remaining() != Version.BYTES) {
            return Version.ORIGIN;
        }
        var bytes = new byte[Version.BYTES];
        buffer.duplicate().get(bytes);
        return Version.fromBytes(bytes);
    }

    public static ByteBuffer cellOf(Version version) {
        return ByteBuffer.wrap(version.toBytes());
    }

    public Version version() {
        return new Version((int) first, second, (int) (third >>> Integer.SIZE), (int) third);
    }

    public long eventVersion() {
        return first;
    }

    public String contentHash() {
        return HexFormat.of().toHexDigits(second) + HexFormat.of().toHexDigits(third);
    }
}
