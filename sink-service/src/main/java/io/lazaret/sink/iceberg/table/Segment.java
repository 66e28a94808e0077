package io.lazaret.sink.iceberg.table;

import static java.util.Objects.requireNonNull;

import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A data file as the writer knows it: committed, drafted or still being written, and which of its rows are gone. */
final class Segment {
    private final int number;
    private final String path;
    private @Nullable DataFile file;
    private int rows;
    private RoaringBitmap deleted = new RoaringBitmap();
    private RoaringBitmap deleting = new RoaringBitmap();

    Segment(int number, String path) {
        this.number = number;
        this.path = path;
    }

    int number() {
        return number;
    }

    String path() {
        return path;
    }

    /** Returns the position of a row that is being appended. */
    int append() {
        return rows++;
    }

    void written(DataFile whole) {
        file = whole;
        rows = Math.toIntExact(whole.recordCount());
    }

    boolean isWritten() {
        return file != null;
    }

    DataFile file() {
        return requireNonNull(file);
    }

    /** Takes the deletions of a snapshot, in place of the draft's. */
    void committed(RoaringBitmap positions) {
        deleted = positions;
        deleting = new RoaringBitmap();
    }

    RoaringBitmap deleted() {
        return deleted;
    }

    /** What only the draft deletes. */
    RoaringBitmap deleting() {
        return deleting;
    }

    boolean isLive(int position) {
        return !deleted.contains(position) && !deleting.contains(position);
    }

    long undeleted() {
        return rows - deleted.getLongCardinality();
    }

    void deleteAll() {
        deleting = RoaringBitmap.flip(deleted, 0L, rows);
    }
}
