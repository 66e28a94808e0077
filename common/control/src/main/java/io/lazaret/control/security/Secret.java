package io.lazaret.control.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.platform.crypto.KeyedHash;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.springframework.security.crypto.keygen.KeyGenerators;

/** A token or plain password. It is kept as a digest, so comparing takes the same time whatever is offered. */
final class Secret {
    private final byte[] digest;

    Secret(String text) {
        try {
            digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    /** So many random bytes, in hexadecimal. */
    static String random(int bytes) {
        return HexFormat.of().formatHex(KeyGenerators.secureRandom(bytes).generateKey());
    }

    /** What the store may keep of it. */
    String keyedDigest(KeyedHash hash) {
        return HexFormat.of().formatHex(hash.of(digest));
    }

    boolean matches(Secret other) {
        return MessageDigest.isEqual(digest, other.digest);
    }
}
