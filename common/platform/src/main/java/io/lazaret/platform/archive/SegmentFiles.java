package io.lazaret.platform.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.lazaret.platform.config.ArchiveProperties;
import io.lazaret.platform.crypto.Keyring;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes and opens the archive's files, whose format is in {@code docs/archive.md}. */
public final class SegmentFiles implements AutoCloseable {
    private static final byte[] MARK = "lazaret-archive 1\n".getBytes(UTF_8);
    private static final DateTimeFormatter FOLDER_AND_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd/HHmmss").withZone(ZoneOffset.UTC);

    private final Shelf shelf;
    private final Keyring keyring;

    public SegmentFiles(Path folder, ArchiveProperties.@Nullable S3 bucket, Keyring keyring) {
        this.shelf = bucket == null ? new FolderShelf(folder) : new S3Shelf(bucket);
        this.keyring = keyring;
    }

    public static String newName(String source, Instant now) {
        return source + "/" + FOLDER_AND_TIME.format(now) + "-" + UUID.randomUUID() + ".v1";
    }

    /** The encryption is bound to the name, so one segment cannot pass for another. */
    public SegmentFile write(String name, SegmentWriter records) throws IOException {
        var file = new ByteArrayOutputStream();
        file.write(MARK);
        try (OutputStream sealed = keyring.sealing(file, name)) {
            records.finishInto(sealed);
        }
        byte[] content = file.toByteArray();
        shelf.put(name, content);
        return new SegmentFile(name, content.length, checksum(content));
    }

    /** Checks the whole file before it gives out a record. */
    public SegmentReader open(SegmentFile file) {
        byte[] content = shelf.get(file.name(), file.sizeBytes() + 1);
        if (!checksum(content).equals(file.sha256())) {
            throw new UnreadableSegment(file.name(), "has changed since it was written");
        }
        if (!Arrays.equals(content, 0, MARK.length, MARK, 0, MARK.length)) {
            throw new UnreadableSegment(file.name(), "is in a format that this release does not know");
        }
        try {
            return new SegmentReader(
                    file.name(),
                    keyring.opening(new ByteArrayInputStream(content, MARK.length, content.length), file.name()));
        } catch (IOException e) {
            throw SegmentReader.unopenable(file.name());
        }
    }

    public void delete(String name) {
        shelf.delete(name);
    }

    private static String checksum(byte[] content) {
        return Hashing.sha256().hashBytes(content).toString();
    }

    @Override
    public void close() {
        shelf.close();
    }
}
