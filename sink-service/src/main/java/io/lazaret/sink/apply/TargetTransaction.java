package io.lazaret.sink.apply;

import io.lazaret.core.schema.TableSchema;
import io.lazaret.store.delivery.Receipt;
import io.lazaret.store.delivery.TargetCounts;
import io.lazaret.store.delivery.TargetTally;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** The effects of one batch, which become visible together with its offsets or not at all. */
public interface TargetTransaction {
    /** Lacks the partitions that have brought nothing yet. */
    Map<Integer, PartitionMark> marks();

    void mark(int partition, PartitionMark mark);

    /**
     * Opens a table until the commit, and creates it in this shape if it is new.
     *
     * @param alone keeps out the replicas that write other partitions, as a sweep must
     */
    TargetTable table(TableSchema shape, boolean alone);

    /** Opens a stream's fact table until the commit, and creates it in this shape if it is new. */
    FactTable facts(TableSchema shape);

    /**
     * Runs writes that may be refused.
     *
     * @throws Refused after undoing those writes, and no others
     */
    void attempt(Runnable writes);

    void receipt(List<Receipt> receipts);

    void count(TargetCounts.Scope scope, TargetTally tally);

    void commit() throws SQLException;
}
