package io.lazaret.store.archive;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.KeyBounds;
import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.RawUri;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.wire.MessageReader;
import io.lazaret.core.wire.Stamp;
import java.time.Instant;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A part of one source's archive. What is absent does not narrow it, and every bound is included.
 *
 * @param uri one record, or one batch
 */
public record ArchiveScope(
        String source,
        @Nullable TableName table,
        @Nullable KeyBounds keys,
        @Nullable Instant from,
        @Nullable Instant to,
        @Nullable RawUri uri) {

    public static ArchiveScope all(String source) {
        return new ArchiveScope(source, null, null, null, null, null);
    }

    public static ArchiveScope of(RawUri.OfChange uri) {
        return new ArchiveScope(uri.source(), uri.table(), null, uri.committedAt(), uri.committedAt(), uri);
    }

    public static ArchiveScope of(String stream, RawUri.OfBatch uri) {
        return new ArchiveScope(stream, null, null, null, null, uri);
    }

    /** Tells the raw records in the scope from their neighbours in a segment. One thread uses one sieve. */
    public Predicate<byte[]> sieve() {
        var reader = new MessageReader();
        Predicate<Row> inRange = keys == null ? key -> true : keys.matcher();
        boolean needsChange = keys != null || uri instanceof RawUri.OfChange;
        return record -> admits(requireNonNull(reader.stamp(record)))
                && (!needsChange
                        || (reader.read(record) instanceof Change change
                                && inRange.test(change.key())
                                && (uri == null || uri.equals(RawUri.of(change)))));
    }

    private boolean admits(Stamp stamp) {
        Instant time = stamp.time();
        Provenance provenance = stamp.provenance();
        return (table == null || table.equals(stamp.table()))
                && (from == null || (time != null && !time.isBefore(from)))
                && (to == null || (time != null && !time.isAfter(to)))
                && (!(uri instanceof RawUri.OfBatch batch)
                        || (provenance != null
                                && provenance.batchUri().equals(batch.batchUri())
                                && (batch.line() == null || batch.line() == provenance.line())));
    }

    /** For the audit trail, so it names no key. */
    @Override
    public String toString() {
        return uri != null
                ? uri.toString()
                : (table == null ? "all of " + source : table.id())
                        + (keys == null ? "" : ", " + keys)
                        + (from == null ? "" : ", from " + from)
                        + (to == null ? "" : ", to " + to);
    }
}
