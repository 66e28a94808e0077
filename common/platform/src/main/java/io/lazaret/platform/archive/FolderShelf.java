package io.lazaret.platform.archive;

import io.lazaret.platform.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A folder that every service can reach. */
record FolderShelf(Path root) implements Shelf {
    @Override
    public void put(String name, byte[] content) {
        Path file = root.resolve(name);
        try {
            Files.createDirectories(file.getParent());
            Files.write(file, content, StandardOpenOption.CREATE_NEW);
            for (Path path = file; path != null && path.startsWith(root); path = path.getParent()) {
                Disk.force(path);
            }
        } catch (IOException e) {
            throw Shelf.unavailable(root, e.toString(), e);
        }
    }

    @Override
    public byte[] get(String name, int limit) {
        try (InputStream in = Files.newInputStream(root.resolve(name))) {
            return in.readNBytes(limit);
        } catch (NoSuchFileException e) {
            throw UnreadableSegment.missing(name);
        } catch (IOException e) {
            throw new UnreadableSegment(name, "cannot be read (%s)".formatted(e));
        }
    }

    @Override
    public void delete(String name) {
        try {
            Files.deleteIfExists(root.resolve(name));
        } catch (IOException e) {
            throw Shelf.unavailable(root, e.toString(), e);
        }
    }
}
