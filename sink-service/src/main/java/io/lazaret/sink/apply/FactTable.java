package io.lazaret.sink.apply;

import io.lazaret.core.event.Event;
import io.lazaret.core.schema.TableSchema;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One stream's events inside a {@link TargetTransaction}. Every version of an event is kept, and none is rewritten. */
public interface FactTable {
    /** One version of an event. */
    record Stored(long version, String contentHash) {}

    /** The lines of one intake batch that travel on one partition. */
    record Lane(String batch, int partition) {}

    /**
     * Makes the table able to take events of this shape.
     *
     * @throws Refused if the target will not have the table altered
     */
    void fit(TableSchema shape);

    /** By event id. It leaves out the ids that it does not know. */
    Map<String, List<Stored>> versions(Collection<String> eventIds);

    /**
     * Adds versions that the table lacks.
     *
     * @param corrected the ids that now have several versions, of which the highest must be the current one
     */
    void append(TableSchema shape, List<Event> events, Set<String> corrected);

    /** The highest line seen so far, or -1. */
    long highestLine(Lane lane);

    void noteHighestLine(Lane lane, long line);
}
