package io.lazaret.standalone.backup;

import io.lazaret.platform.disk.Disk;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.stream.Stream;

/** Walks and copies folders in which a running Lazaret may add and delete files meanwhile. */
final class FileTrees {
    interface Visit {
        void of(Path file) throws IOException;
    }

    private FileTrees() {}

    /** A folder that is not there has no files. Links are followed, as a mounted secret or volume needs. */
    static void forEach(Path folder, Visit visit) throws IOException {
        Files.walkFileTree(
                folder, EnumSet.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
                    @Override
                    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                        try {
                            visit.of(file);
                            return FileVisitResult.CONTINUE;
                        } catch (IOException e) {
                            return visitFileFailed(file, e);
                        }
                    }

                    @Override
                    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                        if (failure instanceof NoSuchFileException && Files.notExists(file)) {
                            return FileVisitResult.CONTINUE;
                        }
                        throw failure;
                    }
                });
    }

    interface Likeness {
        boolean holds(Path original, Path copy) throws IOException;
    }

    /** Leaves alone what is there and alike, and deletes nothing. */
    static void copy(Path from, Path to, Likeness likeness) throws IOException {
        forEach(from, file -> {
            Path copy = to.resolve(from.relativize(file));
            if (Files.notExists(copy) || !likeness.holds(file, copy)) {
                Files.createDirectories(
                        copy.getParent(), PosixFilePermissions.asFileAttribute(Files.getPosixFilePermissions(from)));
                Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
            }
        });
    }

    static boolean haveEqualBytes(Path one, Path other) throws IOException {
        return Files.mismatch(one, other) < 0;
    }

    static boolean haveEqualSizeAndTime(Path one, Path other) throws IOException {
        return Files.size(one) == Files.size(other)
                && Files.getLastModifiedTime(one).toMillis()
                        == Files.getLastModifiedTime(other).toMillis();
    }

    /** Puts every file and folder in it on disk. */
    static void flush(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Iterator<Path> each = paths.iterator(); each.hasNext(); ) {
                Disk.force(each.next());
            }
        }
    }
}
