package io.lazaret.store.quarantine;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A keyed hash, compared by value. */
public final class Hash {
    private final byte[] bytes;

    public Hash(byte[] bytes) {
        this.bytes = bytes;
    }

    /** As an SQL parameter. */
    public static byte[][] array(Collection<Hash> hashes) {
        return hashes.stream().map(Hash::bytes).toArray(byte[][]::new);
    }

    static long[] prefixes(Collection<Hash> hashes) {
        return hashes.stream().mapToLong(Hash::prefix).toArray();
    }

    /** The first 64 bits, which tell any two apart in practice and make a far smaller index. */
    public long prefix() {
        return ByteBuffer.wrap(bytes).getLong();
    }

    public byte[] bytes() {
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Hash hash && Arrays.equals(bytes, hash.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(bytes);
    }
}
