package io.lazaret.replay.retention;

import io.lazaret.core.text.Counts;
import io.lazaret.platform.blob.Blobs;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.archive.Manifest;
import io.lazaret.store.archive.Segments;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.batch.Batch;
import io.lazaret.store.batch.KeptFiles;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Deletes the segments, files and settled records whose time is up, unless their source is under a legal hold. */
@Component
public final class Retention {
    private final LazaretProperties properties;
    private final Manifest manifest;
    private final Segments segments;
    private final KeptFiles files;
    private final Blobs blobs;
    private final SettledRecords records;
    private final Audit audit;
    private final TransactionTemplate transaction;

    Retention(
            LazaretProperties properties,
            Manifest manifest,
            Segments segments,
            KeptFiles files,
            Blobs blobs,
            SettledRecords records,
            Audit audit,
            TransactionTemplate transaction) {
        this.properties = properties;
        this.manifest = manifest;
        this.segments = segments;
        this.files = files;
        this.blobs = blobs;
        this.records = records;
        this.audit = audit;
        this.transaction = transaction;
    }

    /** Deletes some, and says whether there may be more. Records go last, since a replay of the archive needs them. */
    public boolean enforce(Instant now) throws IOException {
        Instant limit = now.minus(properties.archive().retention());
        return expireSegments(limit) || expireFiles(limit) || records.expire(now);
    }

    /** A segment leaves the manifest first, so a listed one is never missing. */
    private boolean expireSegments(Instant limit) {
        boolean any = Boolean.TRUE.equals(transaction.execute(status -> {
            int expired = manifest.expire(limit);
            if (expired > 0) {
                audit.record(
                        Audit.SYSTEM,
                        "ARCHIVE_EXPIRED",
                        "archive",
                        "%s written before %s".formatted(Counts.text(expired, "segment"), limit));
            }
            return expired > 0;
        }));
        segments.deleteStrays();
        return any;
    }

    private boolean expireFiles(Instant limit) throws IOException {
        List<Batch> expired = files.expired(limit);
        for (Batch batch : expired) {
            blobs.delete(batch.blob());
            transaction.executeWithoutResult(status -> {
                files.removed(batch);
                audit.record(Audit.SYSTEM, "FILE_EXPIRED", "batch:" + batch.id(), "Stream " + batch.stream());
            });
        }
        return !expired.isEmpty();
    }
}
