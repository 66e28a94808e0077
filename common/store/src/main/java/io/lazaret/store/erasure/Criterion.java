package io.lazaret.store.erasure;

import io.lazaret.core.erasure.Erasable;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * What an erasure looks for.
 *
 * @param changeId in place of the rows, until the preview has found the row of this change
 */
public record Criterion(List<Erasable> rows, @Nullable String changeId) {
    private static final JsonMapper JSON = new JsonMapper();

    record Stored(List<StoredRow> rows, @Nullable String changeId) {}

    record StoredRow(String table, List<String> names, List<@Nullable String> values) {}

    public static Criterion of(List<Erasable> rows) {
        return new Criterion(rows, null);
    }

    public List<String> tables() {
        return rows.stream().map(row -> row.table().id()).toList();
    }

    byte[] toBytes() {
        return JSON.writeValueAsBytes(
                new Stored(rows.stream().map(Criterion::stored).toList(), changeId));
    }

    private static StoredRow stored(Erasable row) {
        Row values = row.values();
        return new StoredRow(
                row.table().id(),
                values.names(),
                IntStream.range(0, values.size()).mapToObj(values::value).toList());
    }

    static Criterion fromBytes(byte[] bytes) {
        Stored stored = JSON.readValue(bytes, Stored.class);
        return new Criterion(
                stored.rows().stream()
                        .map(row -> new Erasable(
                                TableName.parse(row.table()),
                                new Row(row.names(), row.values().toArray(String[]::new))))
                        .toList(),
                stored.changeId());
    }
}
