package io.lazaret.core.event;

import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import org.jspecify.annotations.Nullable;

/**
 * The whole state of one row at one version. A key change is a DELETE and a CREATE.
 *
 * @param eventId the same on every redelivery and replay; it reveals no key
 * @param before the old row, where the source logs all of it
 * @param after absent for a DELETE, and for a row that is {@link Image#TOO_LARGE}
 * @param onlyTarget set on the repair of a record that this one target refused, and on a change for one shadow table
 */
public record Change(
        String eventId,
        String source,
        TableName table,
        int schemaVersion,
        Operation operation,
        Version version,
        Row key,
        @Nullable Row before,
        @Nullable Row after,
        Image image,
        Origin origin,
        @Nullable String onlyTarget)
        implements Message {

    /** How {@link #after} came about. */
    public enum Image {
        /** As the log or the sync gave it. */
        EXACT,
        /** Read again by key, because the log lacked an unchanged large value. It may be ahead of its version. */
        REREAD,
        /** Left out because it passes the row size limit. Validation holds the change by its key. */
        TOO_LARGE
    }

    /** The same event with a repaired row, which outranks the original and nothing that came after it. */
    public Change repaired(@Nullable Row row, int revision, @Nullable String target) {
        return new Change(
                eventId,
                source,
                table,
                schemaVersion,
                operation,
                version.withRevision(revision),
                key,
                null,
                row,
                image == Image.TOO_LARGE && row != null ? Image.EXACT : image,
                origin,
                target);
    }

    public Change withAfter(Row row) {
        return new Change(
                eventId, source, table, schemaVersion, operation, version, key, before, row, image, origin, onlyTarget);
    }

    /** What targets are told in place of this change when it is withheld. */
    public Hold withheld() {
        return new Hold(eventId, source, table, schemaVersion, version, key);
    }

    public Change withoutBefore() {
        return new Change(
                eventId, source, table, schemaVersion, operation, version, key, null, after, image, origin, onlyTarget);
    }
}
