package io.lazaret.capture.stream;

import io.lazaret.core.schema.TableName;
import java.util.Set;

/** What the stream and the watch over the catalog tell each other. The stream's thread calls it. */
public interface TableKeeper {
    /** The tables whose changes are published. The same set is returned until that changes. */
    Set<TableName> admitted();

    /** The log has changes of a table that were made in this partition. */
    void sawPartition(long tableOid, long partitionOid);
}
