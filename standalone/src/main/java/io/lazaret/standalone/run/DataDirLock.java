package io.lazaret.standalone.run;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.work.Failures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Keeps a second process out of a data folder. The system releases the lock however this process ends. */
public final class DataDirLock implements AutoCloseable {
    private final FileChannel channel;

    private DataDirLock(FileChannel channel) {
        this.channel = channel;
    }

    public static DataDirLock take(Path dataDir) {
        try {
            Files.createDirectories(dataDir);
            var channel =
                    FileChannel.open(dataDir.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                throw LazaretException.conflict("DATA_DIR_IN_USE", """
                        Another Lazaret is running on %s. Nothing was changed.
                        Stop it, or choose another lazaret.data-dir. Processes share one only with --only, and with \
                        spring.kafka.bootstrap-servers and spring.datasource.url both set.""".formatted(dataDir));
            }
            return new DataDirLock(channel);
        } catch (IOException e) {
            throw LazaretException.invalid(
                    "UNUSABLE_DATA_DIR",
                    "The data folder %s cannot be written (%s).%nMend its permissions, or choose another lazaret.data-dir."
                            .formatted(dataDir, Failures.describe(e)));
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
