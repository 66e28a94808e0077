package io.lazaret.control.intake;

import io.lazaret.core.intake.Format;
import org.jspecify.annotations.Nullable;

/**
 * What a sender says of a file.
 *
 * @param size as far as it is known beforehand, or else -1
 * @param checksum {@code sha256=<hex>} of the bytes as they are sent
 * @param signature {@code sha256=<hex>} of their HMAC
 */
public record Upload(
        String stream,
        @Nullable String name,
        Format format,
        long size,
        @Nullable String checksum,
        @Nullable String signature) {
    private static final int LONGEST_NAME = 200;

    /** The name is shown in lists, alerts and logs, so it is kept to one short line. */
    String shownName() {
        String line = name == null || name.isBlank() ? "upload" : name.strip().replaceAll("\\p{C}", "?");
        return line.codePoints()
                .limit(LONGEST_NAME)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }
}
