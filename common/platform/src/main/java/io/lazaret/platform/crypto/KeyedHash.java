package io.lazaret.platform.crypto;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;

/** HMAC-SHA-256: finds equal values without showing them, even values few enough to guess. */
public final class KeyedHash {
    private final HashFunction function;

    KeyedHash(byte[] key) {
        function = Hashing.hmacSha256(key);
    }

    public byte[] of(byte[] bytes) {
        return function.hashBytes(bytes).asBytes();
    }
}
