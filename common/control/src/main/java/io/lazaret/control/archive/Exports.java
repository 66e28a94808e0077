package io.lazaret.control.archive;

import io.lazaret.control.gate.StatedReason;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayReadRawArchive;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.RawUri;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.archive.SegmentReader;
import io.lazaret.platform.blob.Blobs;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.store.archive.ArchiveScope;
import io.lazaret.store.archive.Extents;
import io.lazaret.store.archive.Manifest;
import io.lazaret.store.archive.RawReferences;
import io.lazaret.store.archive.Segment;
import io.lazaret.store.archive.SegmentQuery;
import io.lazaret.store.archive.Segments;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.batch.Batch;
import io.lazaret.store.batch.Batches;
import io.lazaret.store.batch.KeptFiles;
import io.lazaret.store.quarantine.Payloads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import tools.jackson.databind.json.JsonMapper;

/** Gives out raw input, unmasked. Each export is in the audit trail before its first byte leaves. */
@Service
@MayReadRawArchive
public class Exports {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final int CHUNK = 10_000;
    private static final JsonMapper JSON = new JsonMapper();

    /** The fields of {@link ScopeRequest}, or else a raw URI. */
    public record Request(
            @Nullable String source,
            @Nullable String table,
            @Nullable String keyFrom,
            @Nullable String keyTo,
            @Nullable String timeFrom,
            @Nullable String timeTo,
            @Nullable String rawUri,
            @Nullable String reason) {}

    /**
     * The last line of every export, without which it is not whole.
     *
     * @param failure why records are lacking
     */
    public record End(String kind, long records, @Nullable String failure) {
        End(long records, @Nullable String failure) {
            this("end", records, failure);
        }
    }

    private final LazaretProperties properties;
    private final Scopes scopes;
    private final Manifest manifest;
    private final Extents extents;
    private final Segments segments;
    private final RawReferences references;
    private final Payloads payloads;
    private final Batches batches;
    private final Blobs blobs;
    private final Audit audit;
    private final KeptFiles keptFiles;

    Exports(
            LazaretProperties properties,
            Scopes scopes,
            Manifest manifest,
            Extents extents,
            Segments segments,
            RawReferences references,
            Payloads payloads,
            Batches batches,
            Blobs blobs,
            Audit audit,
            KeptFiles keptFiles) {
        this.properties = properties;
        this.scopes = scopes;
        this.manifest = manifest;
        this.extents = extents;
        this.segments = segments;
        this.references = references;
        this.payloads = payloads;
        this.batches = batches;
        this.blobs = blobs;
        this.audit = audit;
        this.keptFiles = keptFiles;
    }

    /** JSON Lines: the records as the raw topic had them, and then an {@link End}. */
    public Blobs.Content records(Request request) {
        String reason = StatedReason.require(request.reason());
        ArchiveScope scope = scopeOf(request);
        record(scope.source(), scope, reason);
        RawUri uri = scope.uri();
        if (uri instanceof RawUri.OfChange || (uri instanceof RawUri.OfBatch batch && batch.line() != null)) {
            byte[] record = resolve(scope, uri);
            return out -> {
                line(out, record);
                line(out, JSON.writeValueAsBytes(new End(1, null)));
            };
        }
        boolean upToDate = awaitNewest(scope.source());
        return out -> line(out, JSON.writeValueAsBytes(write(scope, upToDate, out)));
    }

    /** The bytes behind the raw URI of a file, also of one that was refused whole. Erased lines are blank. */
    public Blobs.Content file(@Nullable String rawUri, @Nullable String reason) {
        String stated = StatedReason.require(reason);
        if (!(RawUri.parse(Objects.requireNonNullElse(rawUri, "")) instanceof RawUri.OfBatch uri)
                || uri.line() != null
                || !uri.batchUri().startsWith("blob:")) {
            throw LazaretException.invalid("BAD_RAW_URI", "That is not the raw_uri of a file. Export it as records.");
        }
        RawReferences.BatchId id = batchOf(uri);
        Batch batch = batches.find(id.stream(), id.id()).orElseThrow();
        if (!keptFiles.isKept(batch)) {
            throw LazaretException.notFound(
                    "FILE_REMOVED",
                    "That file has expired, or was erased. Export its raw_uri as records, which the archive may still have.");
        }
        record(batch.stream(), uri, stated);
        return out -> {
            try (InputStream in = blobs.open(batch.blob())) {
                in.transferTo(out);
            }
        };
    }

    private ArchiveScope scopeOf(Request request) {
        var named = new ScopeRequest(
                request.source(),
                request.table(),
                request.keyFrom(),
                request.keyTo(),
                request.timeFrom(),
                request.timeTo());
        if (request.rawUri() == null) {
            return scopes.of(named);
        }
        if (!named.equals(ScopeRequest.NONE)) {
            throw Scopes.refusal("Give a raw_uri or a source with its bounds, and not both.");
        }
        RawUri uri = RawUri.parse(request.rawUri());
        return uri instanceof RawUri.OfBatch batch
                ? ArchiveScope.of(batchOf(batch).stream(), batch)
                : ArchiveScope.of((RawUri.OfChange) uri);
    }

    private RawReferences.BatchId batchOf(RawUri.OfBatch uri) {
        return references.batch(uri.batchUri()).orElseThrow(Exports::unknownUri);
    }

    /** Quarantine's own copy answers for a held record that the archive never had, or has no longer. */
    private byte[] resolve(ArchiveScope scope, RawUri uri) {
        Optional<byte[]> found = first(scope);
        if (found.isEmpty() && awaitNewest(scope.source())) {
            found = first(scope);
        }
        return found.or(() -> references.heldRecord(uri).map(payloads::message).map(Wire::encode))
                .orElseThrow(Exports::unknownUri);
    }

    private Optional<byte[]> first(ArchiveScope scope) {
        Predicate<byte[]> inScope = scope.sieve();
        for (Segment segment : manifest.segments(SegmentQuery.of(scope), 0)) {
            try (SegmentReader reader = segments.open(segment)) {
                for (List<TopicBatch.Entry> some : reader.chunks(CHUNK)) {
                    Optional<byte[]> found = some.stream()
                            .map(TopicBatch.Entry::value)
                            .filter(inScope)
                            .findFirst();
                    if (found.isPresent()) {
                        return found;
                    }
                }
            }
        }
        return Optional.empty();
    }

    private End write(ArchiveScope scope, boolean upToDate, OutputStream out) throws IOException {
        Predicate<byte[]> inScope = scope.sieve();
        long records = 0;
        try {
            for (Segment segment : manifest.segments(SegmentQuery.of(scope), 0)) {
                try (SegmentReader reader = segments.open(segment)) {
                    for (List<TopicBatch.Entry> some : reader.chunks(CHUNK)) {
                        for (TopicBatch.Entry entry : some) {
                            if (inScope.test(entry.value())) {
                                line(out, entry.value());
                                records++;
                            }
                        }
                    }
                }
            }
        } catch (LazaretException e) {
            return new End(records, e.getMessage());
        }
        return new End(
                records,
                upToDate
                        ? null
                        : "The archive of %s is behind, so its newest records may be lacking. Check that a replay worker runs, and the source's status."
                                .formatted(scope.source()));
    }

    /** Waits briefly until the archive has all that validation has seen, and says whether nothing more is to come. */
    private boolean awaitNewest(String source) {
        return !properties.archive().enabled()
                || !scopes.running().contains(source)
                || extents.awaitNewest(source, PATIENCE);
    }

    private void record(String source, Object what, String reason) {
        audit.record(Actor.current().name(), "ARCHIVE_EXPORTED", "source:" + source, what + ": " + reason);
    }

    private static void line(OutputStream out, byte[] json) throws IOException {
        out.write(json);
        out.write('\n');
    }

    private static LazaretException unknownUri() {
        return LazaretException.notFound(
                "UNKNOWN_RAW_URI",
                "Nothing is kept under that raw_uri. Check it; a record that was never held is kept only for the archive's retention.");
    }
}
