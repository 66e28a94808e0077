package io.lazaret.core.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.security.MessageDigest;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Checks signatures of the form {@code sha256=<hex of the HMAC-SHA-256 of the bytes>}. With no keys, all pass. */
public final class Signing {
    /** The name of the HTTP header, and in lower case of the Kafka header. */
    public static final String HEADER = "Lazaret-Signature";

    private final List<HashFunction> keys;

    public Signing(List<String> keys) {
        this.keys = keys.stream()
                .map(key -> Hashing.hmacSha256(key.getBytes(UTF_8)))
                .toList();
    }

    public boolean accepts(byte[] message, @Nullable String signature) {
        if (keys.isEmpty()) {
            return true;
        }
        Check check = begin();
        check.add(message, message.length);
        return check.accepts(signature);
    }

    public Check begin() {
        return new Check(keys.stream().map(HashFunction::newHasher).toList());
    }

    /** The check of one message or batch, fed piece by piece. */
    public static final class Check {
        private final List<Hasher> hashers;

        private Check(List<Hasher> hashers) {
            this.hashers = hashers;
        }

        public void add(byte[] bytes, int length) {
            hashers.forEach(hasher -> hasher.putBytes(bytes, 0, length));
        }

        /** Ends the check. */
        public boolean accepts(@Nullable String signature) {
            byte[] given =
                    String.valueOf(signature).strip().toLowerCase(Locale.ROOT).getBytes(UTF_8);
            return hashers.isEmpty()
                    || hashers.stream()
                            .anyMatch(hasher ->
                                    MessageDigest.isEqual(("sha256=" + hasher.hash()).getBytes(UTF_8), given));
        }
    }
}
