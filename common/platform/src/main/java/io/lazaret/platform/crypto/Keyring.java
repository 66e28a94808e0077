package io.lazaret.platform.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.StreamingAead;
import com.google.crypto.tink.prf.PrfSet;
import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.work.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Seals and opens with the data keys under {@code <data-dir>/keys}, which are made on first run. Whatever is sealed is
 * bound to an identity, so a ciphertext moved to another record does not open.
 *
 * <p>Processes share the folder. Each seals with rotated keys within a second, and looks for them at once when
 * something does not open, so a rotation stops nobody.
 */
public final class Keyring {
    private static final Logger log = LoggerFactory.getLogger(Keyring.class);
    private static final long LOOK_NANOS = Duration.ofSeconds(1).toNanos();

    /**
     * The keys in use, without their secrets.
     *
     * @param masterKeys the lines of the master key's file
     * @param underFirstMasterKey if so, the other lines can be removed
     */
    public record Status(
            int generation, Instant madeAt, boolean masterKeyMounted, int masterKeys, boolean underFirstMasterKey) {}

    private record Loaded(String file, DataKeys keys, Aead records, StreamingAead files) {}

    private final KeyFolder folder;
    private volatile Loaded loaded;
    private volatile long lookedAt = System.nanoTime();
    private String lastFault = "";

    /** With the master key in the same folder. */
    public Keyring(Path folder) {
        this(folder, null);
    }

    public Keyring(Path folder, @Nullable Path masterKey) {
        this.folder = new KeyFolder(folder, masterKey);
        try {
            this.folder.createIfAbsent();
            loaded = load(this.folder, this.folder.read());
        } catch (IOException | GeneralSecurityException e) {
            throw unusable(folder, e);
        }
    }

    public static Keyring of(LazaretProperties properties) {
        return new Keyring(properties.dataDir().resolve("keys"), properties.masterKey());
    }

    public static boolean existsIn(Path folder) {
        return Files.exists(folder.resolve(KeyFolder.KEYRING));
    }

    public byte[] seal(byte[] plain, String identity) {
        try {
            return (System.nanoTime() - lookedAt > LOOK_NANOS ? newest() : loaded)
                    .records()
                    .encrypt(plain, identity.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public byte[] open(byte[] sealed, String identity) {
        try {
            return loaded.records().decrypt(sealed, identity.getBytes(UTF_8));
        } catch (GeneralSecurityException perhapsUnderANewerKey) {
            try {
                return newest().records().decrypt(sealed, identity.getBytes(UTF_8));
            } catch (GeneralSecurityException e) {
                throw new LazaretException(
                        LazaretException.Kind.UNAVAILABLE,
                        "WRONG_KEY",
                        "A stored payload does not open with this process's keys. Restore the keys folder that belongs to this store, as it was after the last rotation.",
                        e);
            }
        }
    }

    public OutputStream sealing(OutputStream out, String identity) throws IOException {
        try {
            return newest().files().newEncryptingStream(out, identity.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    public InputStream opening(InputStream in, String identity) throws IOException {
        try {
            return newest().files().newDecryptingStream(in, identity.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    /** Hashes of different purposes cannot be matched against each other. Keep the result: making one is slow. */
    public KeyedHash hash(String purpose) {
        try {
            return new KeyedHash(DataKeys.primitive(loaded.keys().hashes(), PrfSet.class)
                    .computePrimary(purpose.getBytes(UTF_8), 32));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Adds new data keys, and wraps all of them with the first master key. The caller keeps other processes from doing
     * so at the same time.
     */
    public synchronized void rotate() {
        try {
            folder.replace(reload().keys().rotated());
            reload();
        } catch (IOException | GeneralSecurityException e) {
            throw unusable(folder.path(), e);
        }
    }

    public Status status() {
        Loaded now = newest();
        try {
            var masters = new MasterKeys(folder.master());
            return new Status(
                    now.keys().generation(),
                    now.keys().madeAt(),
                    folder.mountedMaster() != null,
                    masters.count(),
                    masters.firstUnwraps(folder.wrappedIn(now.file())));
        } catch (GeneralSecurityException e) {
            throw unusable(folder.path(), e);
        }
    }

    /** A mounted master key can arrive later than the keys that it wraps. Until then, those in hand serve. */
    private synchronized Loaded newest() {
        lookedAt = System.nanoTime();
        try {
            reload();
            lastFault = "";
        } catch (IOException | GeneralSecurityException | LazaretException e) {
            String fault = Failures.describe(e);
            if (!fault.equals(lastFault)) {
                log.warn("This process keeps the keys that it has: {}", fault);
            }
            lastFault = fault;
        }
        return loaded;
    }

    private Loaded reload() throws IOException, GeneralSecurityException {
        String file = folder.read();
        if (!file.equals(loaded.file())) {
            Loaded found = load(folder, file);
            if (!found.keys().continues(loaded.keys())) {
                throw LazaretException.conflict(
                        "KEYS_REPLACED",
                        "The keys in %s are older than those in use, or another installation's. Put the right ones back."
                                .formatted(folder.path()));
            }
            loaded = found;
        }
        return loaded;
    }

    private static Loaded load(KeyFolder folder, String file) throws GeneralSecurityException {
        DataKeys keys = folder.unwrap(file);
        return new Loaded(
                file,
                keys,
                DataKeys.primitive(keys.records(), Aead.class),
                DataKeys.primitive(keys.files(), StreamingAead.class));
    }

    private static LazaretException unusable(Path folder, Exception cause) {
        return new LazaretException(
                LazaretException.Kind.INVALID,
                "UNUSABLE_KEYS",
                "The keys in %s cannot be read or written. Check the folder's permissions, or restore it from a backup."
                        .formatted(folder),
                cause);
    }
}
