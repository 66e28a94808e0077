package io.lazaret.system.kit;

import io.lazaret.standalone.run.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.springframework.util.FileSystemUtils;

/** The folder and the servers that last as long as this JVM. */
public final class Scratch {
    private static final Resources RESOURCES = new Resources();
    private static final AtomicInteger NUMBERS = new AtomicInteger();
    private static final Path ROOT = createRoot();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(RESOURCES::close));
        Awaitility.setDefaultTimeout(Duration.ofSeconds(30));
        Awaitility.setDefaultPollDelay(Duration.ZERO);
        Awaitility.setDefaultPollInterval(Duration.ofMillis(50));
        // Otherwise a wait fails for whatever any thread of the servers lets escape.
        Awaitility.doNotCatchUncaughtExceptionsByDefault();
    }

    private Scratch() {}

    private static Path createRoot() {
        try {
            // PostgreSQL may run as another user.
            Path root = Files.createTempDirectory("lazaret-test-");
            Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
            RESOURCES.<AutoCloseable>add(() -> FileSystemUtils.deleteRecursively(root));
            return root;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The word with a number that no other has. */
    public static String unique(String word) {
        return word + "_" + NUMBERS.incrementAndGet();
    }

    public static Path folder(String word) {
        try {
            return Files.createDirectory(ROOT.resolve(unique(word)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Replaces the file in one step, so that a reader never sees half of it. */
    public static Path write(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            Path draft = Files.writeString(ROOT.resolve(unique("draft")), text);
            return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T extends AutoCloseable> T closeAtExit(T resource) {
        return RESOURCES.add(resource);
    }
}
