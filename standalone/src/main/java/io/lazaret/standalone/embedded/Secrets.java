package io.lazaret.standalone.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Makes passwords and tokens. */
public final class Secrets {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    /** The password in a file that only its owner can read. If there is no such file, it is made, whole or not at all. */
    static String keptIn(Path file) throws IOException {
        if (!Files.exists(file)) {
            Path draft = Files.createTempFile(file.getParent(), "password", null);
            Files.move(Files.writeString(draft, random(16), StandardOpenOption.SYNC), file);
        }
        return Files.readString(file).strip();
    }

    /** So many random bytes, in hexadecimal. */
    public static String random(int bytes) {
        var secret = new byte[bytes];
        RANDOM.nextBytes(secret);
        return HexFormat.of().formatHex(secret);
    }
}
