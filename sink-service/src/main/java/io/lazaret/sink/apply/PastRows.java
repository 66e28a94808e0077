package io.lazaret.sink.apply;

import io.lazaret.core.event.Row;
import io.lazaret.core.version.Version;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * A {@link TargetTable}'s side table, inside the same transaction. It has the table's columns, and those that {@link
 * Past} names. {@link PastKeeper} decides what goes into it.
 */
public interface PastRows {
    /** A row of the table, as PostgreSQL's text. */
    record State(Row row, Version version) {}

    record End(Instant at, Past.Ending by) {}

    /** A column that the row lacks is NULL. */
    record Ended(Row key, State state, End end) {}

    /** What the table itself has for these keys now, with all the columns that it was fitted for. */
    Map<Row, State> current(List<Row> keys);

    void add(List<Ended> rows);

    /**
     * Says what to do with the rows that {@link TargetTable#sweep} and {@link TargetTable#fit} remove from now on: add
     * them with this end, or with none forget them.
     */
    void keepRemoved(@Nullable End end);

    /**
     * The times, by floor, of the TRUNCATEs that {@link TargetTable#syncEnded} has been told of and that have not been
     * swept for.
     */
    NavigableMap<Version, Instant> pendingTruncates();
}
