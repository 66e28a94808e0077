package io.lazaret.platform.crypto;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.disk.Disk;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Where the keys lie. {@code keyring} is one line of text with the data keys, wrapped by the master key. That is
 * {@code master.key} beside it, unless one is mounted. What is written here is readable by its owner alone.
 */
record KeyFolder(Path path, @Nullable Path mountedMaster) {
    static final String KEYRING = "keyring";

    private static final String MARK = "lazaret-keyring-1:";

    Path master() {
        return Objects.requireNonNullElse(mountedMaster, path.resolve("master.key"));
    }

    void createIfAbsent() throws IOException, GeneralSecurityException {
        if (Files.exists(path.resolve(KEYRING))) {
            return;
        }
        Files.createDirectories(
                path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        if (mountedMaster == null) {
            create(master(), MasterKeys.newFile());
        }
        create(path.resolve(KEYRING), wrap(DataKeys.first()));
    }

    String read() throws IOException {
        return Files.readString(path.resolve(KEYRING), ISO_8859_1);
    }

    DataKeys unwrap(String keyring) throws GeneralSecurityException {
        return new MasterKeys(master())
                .unwrap(wrappedIn(keyring))
                .map(json -> JsonMapper.shared().readValue(json, DataKeys.class))
                .orElseThrow(() -> LazaretException.invalid(
                        "WRONG_MASTER_KEY",
                        "The master key %s does not open the keys in %s, and no new key was made. Put the master key that belongs to them on a line of that file."
                                .formatted(master(), path)));
    }

    byte[] wrappedIn(String keyring) {
        String wrapped =
                keyring.startsWith(MARK) ? keyring.substring(MARK.length()).strip() : "";
        if (wrapped.length() % 4 != 0 || !wrapped.matches("[A-Za-z0-9+/]+={0,2}")) {
            throw LazaretException.invalid(
                    "UNUSABLE_KEYS", "%s is damaged. Restore it from a backup.".formatted(path.resolve(KEYRING)));
        }
        return Base64.getDecoder().decode(wrapped);
    }

    void replace(DataKeys keys) throws IOException, GeneralSecurityException {
        Files.move(draft(wrap(keys)), path.resolve(KEYRING), StandardCopyOption.ATOMIC_MOVE);
        Disk.force(path);
    }

    private byte[] wrap(DataKeys keys) throws GeneralSecurityException {
        byte[] wrapped = new MasterKeys(master()).wrap(JsonMapper.shared().writeValueAsBytes(keys));
        return (MARK + Base64.getEncoder().encodeToString(wrapped) + "\n").getBytes(ISO_8859_1);
    }

    /** A link appears whole or not at all, and never replaces the key of a replica that was quicker. */
    private void create(Path file, byte[] content) throws IOException {
        Path draft = draft(content);
        try {
            Files.createLink(file, draft);
        } catch (FileAlreadyExistsException e) {
            // The other replica's key serves both.
        } finally {
            Files.delete(draft);
        }
        Disk.force(path);
    }

    private Path draft(byte[] content) throws IOException {
        return Files.write(Files.createTempFile(path, "draft", null), content, StandardOpenOption.SYNC);
    }
}
