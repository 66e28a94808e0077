package io.lazaret.platform.blob;

import io.lazaret.platform.crypto.Keyring;
import io.lazaret.platform.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.UUID;

/** Encrypted files under {@code <data-dir>/blobs}, each written once and on disk before its name is given out. */
public final class Blobs {
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private final Path root;
    private final Keyring keyring;

    public Blobs(Path root, Keyring keyring) {
        this.root = root;
        this.keyring = keyring;
    }

    /** Returns the blob's name, {@code <folder>/<random id>.v1}. */
    public String put(String folder, Content content) throws IOException {
        String name = folder + "/" + UUID.randomUUID() + ".v1";
        Files.createDirectories(root.resolve(folder));
        write(root.resolve(name), name, content);
        Disk.force(root.resolve(folder));
        Disk.force(root);
        return name;
    }

    /** For erasure alone. A reader sees all of the old content or all of the new. */
    public void replace(String name, Content content) throws IOException {
        Path file = fileOf(name);
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        Files.deleteIfExists(draft);
        write(draft, name, content);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        Disk.force(file.resolveSibling("."));
    }

    private void write(Path file, String name, Content content) throws IOException {
        try (OutputStream out = keyring.sealing(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW), name)) {
            content.writeTo(out);
        } catch (IOException | RuntimeException e) {
            Files.deleteIfExists(file);
            throw e;
        }
        Disk.force(file);
    }

    public InputStream open(String name) throws IOException {
        return keyring.opening(Files.newInputStream(fileOf(name)), name);
    }

    public void delete(String name) throws IOException {
        Files.deleteIfExists(fileOf(name));
    }

    public void deleteOlderThan(String folder, Instant limit) throws IOException {
        if (!Files.isDirectory(root.resolve(folder))) {
            return;
        }
        try (var files = Files.newDirectoryStream(root.resolve(folder))) {
            for (Path file : files) {
                if (Files.getLastModifiedTime(file).toInstant().isBefore(limit)) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    private Path fileOf(String name) {
        if (!name.matches("[a-z]+/[0-9a-f-]+\\.v1")) {
            throw new IllegalArgumentException("Not the name of a blob");
        }
        return root.resolve(name);
    }
}
