package io.lazaret.sink.reconcile.compare;

import io.lazaret.core.event.Row;
import java.util.List;
import java.util.function.ObjLongConsumer;

/**
 * One table at one end of a comparison. No call needs a snapshot: a row that changes meanwhile may be seen twice or not
 * at all, but every other row must be seen once. A failure is a {@code LazaretException} that names the end, or else
 * {@link Unsettled}.
 */
public interface Side {
    /** Adds the {@link RowHash} of each row that lies within the checksums' buckets. */
    void sum(Checksums into);

    /** Tells the key, and the {@link RowHash} of the whole row, for each row in these buckets. */
    void list(Buckets buckets, ObjLongConsumer<Row> keys);

    /** The live rows with these keys. */
    List<Image> read(List<Row> keys);
}
