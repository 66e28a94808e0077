package io.lazaret.store.erasure;

import io.lazaret.core.text.Counts;

/**
 * What Lazaret's own stores hold, or held, of that which is to be erased.
 *
 * @param segments of the archive, that have such records and are rewritten
 * @param unreadableFiles refused files that cannot be searched, and so are deleted whole
 * @param revisions what repairs have made of the held records
 */
public record Traces(
        long archivedRecords,
        long segments,
        long fileRecords,
        long files,
        long unreadableFiles,
        long heldRecords,
        long revisions) {
    public static final Traces NONE = new Traces(0, 0, 0, 0, 0, 0, 0);
    public static final Traces UNREADABLE_FILE = new Traces(0, 0, 0, 0, 1, 0, 0);

    public static Traces inSegment(long records) {
        return new Traces(records, 1, 0, 0, 0, 0, 0);
    }

    public static Traces inFile(long records) {
        return new Traces(0, 0, records, 1, 0, 0, 0);
    }

    public static Traces inQuarantine(long records, long revisions) {
        return new Traces(0, 0, 0, 0, 0, records, revisions);
    }

    public Traces plus(Traces more) {
        return new Traces(
                archivedRecords + more.archivedRecords,
                segments + more.segments,
                fileRecords + more.fileRecords,
                files + more.files,
                unreadableFiles + more.unreadableFiles,
                heldRecords + more.heldRecords,
                revisions + more.revisions);
    }

    public String describe() {
        return "%s in %s, %s in %s, %s, %s, %s"
                .formatted(
                        Counts.text(archivedRecords, "archived record"),
                        Counts.text(segments, "segment"),
                        Counts.text(fileRecords, "record"),
                        Counts.text(files, "file"),
                        Counts.text(unreadableFiles, "unreadable file"),
                        Counts.text(heldRecords, "held record"),
                        Counts.text(revisions, "revision"));
    }
}
