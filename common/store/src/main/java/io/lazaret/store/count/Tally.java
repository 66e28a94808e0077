package io.lazaret.store.count;

import io.lazaret.core.schema.TableName;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Counts gathered in memory, on their way to {@link Counts#add}. */
public final class Tally {
    /**
     * Whose records are counted.
     *
     * @param day of capture or intake, in UTC, under which the targets count the same records
     * @param batch empty for a table
     * @param ruleVersion zero where there is no contract
     * @param schemaVersion of a stream, that of its contract
     */
    public record Scope(
            LocalDate day, TableName table, String batch, boolean fromSync, int ruleVersion, int schemaVersion) {}

    record Key(Scope scope, Outcome outcome, String reason) {}

    private final Map<Key, long[]> counts = new HashMap<>();

    public void add(Scope scope, Outcome outcome, Collection<String> reasons) {
        increment(new Key(scope, outcome, ""));
        for (String reason : reasons) {
            increment(new Key(scope, outcome, reason));
        }
    }

    private void increment(Key key) {
        counts.computeIfAbsent(key, unused -> new long[1])[0]++;
    }

    Map<Key, long[]> counts() {
        return counts;
    }
}
