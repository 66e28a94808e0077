package io.lazaret.store.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.lazaret.core.intake.Format;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file that was sent to a stream, or a stretch of one partition of its topic. Bytes that were accepted once are never
 * taken again; bytes that failed may be.
 *
 * @param uri where the bytes are kept
 * @param checksum SHA-256 of a file as it was sent, in hex
 * @param ruleVersion the contract by which a file was divided into records, and is again whenever it is published
 */
public record Batch(
        String stream,
        String id,
        String name,
        Format format,
        String uri,
        @Nullable String checksum,
        long sizeBytes,
        int ruleVersion,
        Status status,
        long recordCount,
        @Nullable String failure,
        List<String> notices,
        Instant receivedAt,
        String receivedBy) {
    private static final String BLOB = "blob:";

    public enum Status {
        /** Safely kept, and on its way to the raw topic. */
        ACCEPTED,
        PUBLISHED,
        /** Refused whole. Its bytes are kept as evidence, and none of its records is published. */
        FAILED
    }

    /** The same content in the same stream has the same id. */
    public static String idOf(String stream, String content) {
        return Hashing.sha256()
                .hashString(stream + " " + content, UTF_8)
                .toString()
                .substring(0, 20);
    }

    public static String uriOfBlob(String blob) {
        return BLOB + blob;
    }

    /** The name under which {@link Blobs} has a file's bytes. */
    public String blob() {
        return uri.substring(BLOB.length());
    }
}
