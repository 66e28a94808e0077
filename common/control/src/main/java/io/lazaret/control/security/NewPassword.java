package io.lazaret.control.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.error.LazaretException;
import org.springframework.security.crypto.bcrypt.BCrypt;

/** Hashes a password that someone has chosen. */
public final class NewPassword {
    private static final int SHORTEST = 12;

    /** Where bcrypt stops reading. */
    private static final int LONGEST_BYTES = 72;

    private NewPassword() {}

    public static String hash(String password) {
        if (password.length() < SHORTEST || password.getBytes(UTF_8).length > LONGEST_BYTES) {
            throw LazaretException.invalid(
                    "BAD_PASSWORD",
                    "Choose a password of at least %d characters and at most %d bytes."
                            .formatted(SHORTEST, LONGEST_BYTES));
        }
        return BCrypt.hashpw(password, BCrypt.gensalt());
    }
}
