package io.lazaret.sink.iceberg.storage;

import io.lazaret.platform.disk.Disk;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** A warehouse in a folder. Unlike with Iceberg's own local files, what has been closed is on disk. */
public final class LocalFiles implements SupportsPrefixOperations {
    static String locationOf(Path path) {
        return "file://" + path.toAbsolutePath().normalize();
    }

    /** Iceberg's locations are not URL-encoded. */
    private static Path pathOf(String location) {
        Path path = Path.of(location.replaceFirst("^file:", ""));
        if (!path.isAbsolute()) {
            throw new UncheckedIOException(new IOException(location + " is no local path, so iceberg.s3 is needed"));
        }
        return path;
    }

    @Override
    public InputFile newInputFile(String location) {
        return new Input(
                location, org.apache.iceberg.Files.localInput(pathOf(location).toFile()));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new Output(location, newInputFile(location));
    }

    @Override
    public void deleteFile(String location) {
        try {
            Files.deleteIfExists(pathOf(location));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The prefix is a folder. */
    @Override
    public List<FileInfo> listPrefix(String prefix) {
        var found = new ArrayList<FileInfo>();
        try {
            Files.walkFileTree(pathOf(prefix), new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes facts) {
                    found.add(new FileInfo(
                            locationOf(file),
                            facts.size(),
                            facts.lastModifiedTime().toMillis()));
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                    return failure instanceof NoSuchFileException
                            ? FileVisitResult.CONTINUE
                            : super.visitFileFailed(file, failure);
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return found;
    }

    @Override
    public void deletePrefix(String prefix) {
        listPrefix(prefix).forEach(file -> deleteFile(file.location()));
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    private record Input(String location, InputFile file) implements InputFile {
        @Override
        public long getLength() {
            return file.getLength();
        }

        @Override
        public SeekableInputStream newStream() {
            return file.newStream();
        }

        @Override
        public boolean exists() {
            return file.exists();
        }
    }

    private record Output(String location, InputFile toInputFile) implements OutputFile {
        @Override
        public PositionOutputStream create() {
            return open(true);
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            return open(false);
        }

        private PositionOutputStream open(boolean mustBeNew) {
            try {
                Path path = pathOf(location);
                createFolder(path.resolveSibling(".").normalize());
                return new Durable(mustBeNew ? Files.createFile(path) : path);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static void createFolder(Path folder) throws IOException {
        Path parent = folder.getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            createFolder(parent);
            forceEntryOf(Files.createDirectories(folder));
        }
    }

    private static void forceEntryOf(Path path) throws IOException {
        Disk.force(path.resolveSibling("."));
    }

    private static final class Durable extends PositionOutputStream {
        private final Path path;
        private final FileOutputStream file;
        private final OutputStream buffered;
        private long position;
        private boolean closed;

        Durable(Path path) throws IOException {
            this.path = path;
            file = new FileOutputStream(path.toFile());
            buffered = new BufferedOutputStream(file, 64 << 10);
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) throws IOException {
            buffered.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            buffered.write(bytes, offset, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            if (!closed) {
                closed = true;
                try (file) {
                    buffered.flush();
                    file.getFD().sync();
                }
                forceEntryOf(path);
            }
        }
    }
}
