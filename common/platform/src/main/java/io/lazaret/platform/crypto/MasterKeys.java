package io.lazaret.platform.crypto;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.subtle.AesGcmJce;
import com.google.crypto.tink.subtle.Random;
import io.lazaret.core.error.LazaretException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** The keys that wrap the data keys, one to a line of a file. The first wraps, and each of them unwraps. */
final class MasterKeys {
    private static final int KEY_BYTES = 32;
    private static final byte[] PURPOSE = "keyring 1".getBytes(UTF_8);

    private final List<Aead> keys = new ArrayList<>();

    MasterKeys(Path file) throws GeneralSecurityException {
        List<String> lines;
        try {
            lines = Files.readAllLines(file, ISO_8859_1);
        } catch (IOException e) {
            throw LazaretException.invalid(
                    "MASTER_KEY_MISSING",
                    "The master key %s is missing or cannot be read, and no new key was made. Mount or restore it, or mend lazaret.master-key."
                            .formatted(file));
        }
        for (String line : lines) {
            if (line.strip().matches("[A-Za-z0-9+/]{43}=")) {
                keys.add(new AesGcmJce(Base64.getDecoder().decode(line.strip())));
            } else if (!line.isBlank()) {
                throw malformed(file);
            }
        }
        if (keys.isEmpty()) {
            throw malformed(file);
        }
    }

    static byte[] newFile() {
        return (Base64.getEncoder().encodeToString(Random.randBytes(KEY_BYTES)) + "\n").getBytes(UTF_8);
    }

    int count() {
        return keys.size();
    }

    byte[] wrap(byte[] plain) throws GeneralSecurityException {
        return keys.get(0).encrypt(plain, PURPOSE);
    }

    Optional<byte[]> unwrap(byte[] wrapped) {
        return keys.stream().flatMap(key -> unwrap(key, wrapped).stream()).findFirst();
    }

    boolean firstUnwraps(byte[] wrapped) {
        return unwrap(keys.get(0), wrapped).isPresent();
    }

    private static Optional<byte[]> unwrap(Aead key, byte[] wrapped) {
        try {
            return Optional.of(key.decrypt(wrapped, PURPOSE));
        } catch (GeneralSecurityException e) {
            return Optional.empty();
        }
    }

    private static LazaretException malformed(Path file) {
        return LazaretException.invalid(
                "BAD_MASTER_KEY",
                "Each line of the master key %s must be 32 random bytes in Base64, as from: openssl rand -base64 32"
                        .formatted(file));
    }
}
