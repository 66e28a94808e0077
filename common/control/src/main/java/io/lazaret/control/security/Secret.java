package io.lazaret.control.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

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

    boolean matches(Secret other) {
        return MessageDigest.isEqual(digest, other.digest);
    }
}
