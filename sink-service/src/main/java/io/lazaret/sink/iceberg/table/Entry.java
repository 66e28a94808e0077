package io.lazaret.sink.iceberg.table;

/** A live row of a {@link KeyedTable}. */
public final class Entry {
    private final Segment segment;
    private final int position;
    private final Stamp stamp;

    Entry(Segment segment, int position, Stamp stamp) {
        this.segment = segment;
        this.position = position;
        this.stamp = stamp;
    }

    public Stamp stamp() {
        return stamp;
    }

    /** Deletes the row in the table's draft. */
    public void delete() {
        segment.deleting().add(position);
    }

    Segment segment() {
        return segment;
    }

    int position() {
        return position;
    }
}
