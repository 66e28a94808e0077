package io.lazaret.store.delivery;

import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import java.time.Duration;
import java.util.List;

/** Answers {@link Holdings}' questions for an Iceberg target, or throws a {@code LazaretException} that says why not. */
public interface LakeLookups {
    Holding holding(String target, String source, TableName table, Row key, Duration patience);

    List<Row> keysWhere(String target, String source, TableName table, Row value, int limit, Duration patience);
}
