package io.lazaret.platform.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.Parameters;
import com.google.crypto.tink.StreamingAead;
import com.google.crypto.tink.TinkJsonProtoKeysetFormat;
import com.google.crypto.tink.aead.PredefinedAeadParameters;
import com.google.crypto.tink.config.TinkConfig2026;
import com.google.crypto.tink.prf.PredefinedPrfParameters;
import com.google.crypto.tink.prf.PrfSet;
import com.google.crypto.tink.streamingaead.PredefinedStreamingAeadParameters;
import io.lazaret.core.error.LazaretException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.stream.Stream;

/**
 * The Tink keys under {@code <data-dir>/keys}, made on first run and readable by their owner alone. Whatever is sealed
 * is bound to an identity, so a ciphertext moved to another record does not open.
 */
public final class Keyring {
    private static final String RECORDS = "records.json";
    private static final String BLOBS = "blobs.json";
    private static final String HASHES = "hashes.json";

    private final Aead records;
    private final StreamingAead blobs;
    private final PrfSet hashes;

    public Keyring(Path folder) {
        try {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            records = load(folder.resolve(RECORDS), PredefinedAeadParameters.AES256_GCM, Aead.class);
            // Small pieces make calls enough for the JIT to reach the processor's AES: five times as fast as 1 MB.
            blobs = load(
                    folder.resolve(BLOBS), PredefinedStreamingAeadParameters.AES256_GCM_HKDF_4KB, StreamingAead.class);
            hashes = load(folder.resolve(HASHES), PredefinedPrfParameters.HMAC_SHA256_PRF, PrfSet.class);
        } catch (IOException | GeneralSecurityException e) {
            throw new LazaretException(
                    LazaretException.Kind.INVALID,
                    "UNUSABLE_KEYS",
                    "The keys in %s cannot be read or made. Check the folder's permissions, or restore it from a backup."
                            .formatted(folder),
                    e);
        }
    }

    public static boolean existsIn(Path folder) {
        return Stream.of(RECORDS, BLOBS, HASHES).map(folder::resolve).allMatch(Files::exists);
    }

    private static <P> P load(Path file, Parameters parameters, Class<P> primitive)
            throws IOException, GeneralSecurityException {
        if (!Files.exists(file)) {
            create(file, KeysetHandle.generateNew(parameters, TinkConfig2026.get()));
        }
        return TinkJsonProtoKeysetFormat.parseKeyset(
                        Files.readString(file), TinkConfig2026.get(), InsecureSecretKeyAccess.get())
                .getPrimitive(TinkConfig2026.get(), primitive);
    }

    /** A link appears whole or not at all, and never replaces the key of a replica that was quicker. */
    private static void create(Path file, KeysetHandle keyset) throws IOException, GeneralSecurityException {
        Path draft = Files.createTempFile(file.getParent(), "draft", null);
        try {
            Files.writeString(
                    draft,
                    TinkJsonProtoKeysetFormat.serializeKeyset(
                            keyset, TinkConfig2026.get(), InsecureSecretKeyAccess.get()),
                    StandardOpenOption.SYNC);
            Files.createLink(file, draft);
        } catch (FileAlreadyExistsException e) {
            // The other replica's key serves both.
        } finally {
            Files.delete(draft);
        }
    }

    public byte[] seal(byte[] plain, String identity) {
        try {
            return records.encrypt(plain, identity.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public byte[] open(byte[] sealed, String identity) {
        try {
            return records.decrypt(sealed, identity.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE,
                    "WRONG_KEY",
                    "A stored payload does not open with this process's keys. Restore the keys folder that belongs to this store.",
                    e);
        }
    }

    public OutputStream sealing(OutputStream out, String identity) throws IOException {
        try {
            return blobs.newEncryptingStream(out, identity.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    public InputStream opening(InputStream in, String identity) throws IOException {
        try {
            return blobs.newDecryptingStream(in, identity.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    /** Hashes of different purposes cannot be matched against each other. Keep the result: making one is slow. */
    public KeyedHash hash(String purpose) {
        try {
            return new KeyedHash(hashes.computePrimary(purpose.getBytes(UTF_8), 32));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
