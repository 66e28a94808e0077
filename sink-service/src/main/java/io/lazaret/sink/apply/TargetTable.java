package io.lazaret.sink.apply;

import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Mapping;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One table inside a {@link TargetTransaction}. The lookups leave out keys of which they know nothing. */
public interface TargetTable {
    /**
     * Makes the table able to take rows of this shape. A shape with another key empties it, for the sync that follows.
     *
     * @param at the newest version seen in this shape
     * @return false where the table has since moved on to another key, so that rows of this shape have no place
     * @throws Refused if the target will not have the table altered
     */
    boolean fit(TableSchema shape, Version at);

    /** The {@code since} of the table's latest migration, or the origin. */
    Version migrated();

    /** How it stores the source's columns. The shapes and rows that it is given have been mapped, except on opening. */
    default Mapping mapping() {
        return Mapping.NONE;
    }

    default Optional<TargetShadow> shadow() {
        return Optional.empty();
    }

    /** The version of the last TRUNCATE or whole sync. */
    Version floor();

    /** The newest deletion that has been forgotten. */
    Version horizon();

    /** Whether an insert whose key has a row after all replaces it, so that new rows need not be looked for. */
    default boolean takesNewRowsOnTrust() {
        return false;
    }

    Map<Row, Version> rows(List<Row> keys);

    Map<Row, Version> deletions(List<Row> keys);

    Map<Row, List<Version>> holds(List<Row> keys);

    void write(TableSchema shape, TableWrite write);

    /** Opens the side table, and creates it if it is new. It is asked for before any {@link #fit}. */
    PastRows past(Past kind);

    /** Keeps the horizon below this sync's floor until it has been swept for. */
    void syncStarted(Marker marker);

    /** Returns the number of partitions on which the sync has ended, or zero once it has been swept for. A table with a side table is told of each TRUNCATE in this way too. */
    int syncEnded(Marker marker, int partition);

    /**
     * Deletes the rows and holds that are older than the marker's floor, receipts those holds, and remembers the floor.
     * A sync, unlike a TRUNCATE, keeps to its range and spares every key that is held at or above its floor.
     */
    void sweep(TableSchema shape, Marker marker);
}
