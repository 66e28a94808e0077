package io.lazaret.standalone.embedded;

import java.security.SecureRandom;
import java.util.HexFormat;

/** Makes passwords and tokens. */
public final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    /** So many random bytes, in hexadecimal. */
    public static String random(int bytes) {
        var secret = new byte[bytes];
        RANDOM.nextBytes(secret);
        return HexFormat.of().formatHex(secret);
    }
}
