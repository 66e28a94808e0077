package io.lazaret.store.delivery;

import io.lazaret.core.schema.TableName;

/** Where a stream's events are in a PostgreSQL target, besides the current ones in {@code events.<stream>}. */
public final class FactNames {
    private FactNames() {}

    public static TableName history(String stream) {
        return new TableName("events_history", stream);
    }

    public static TableName settled(String stream) {
        return new TableName("events_settled", stream);
    }

    public static TableName adjustments(String stream) {
        return new TableName("events_adjustments", stream);
    }
}
