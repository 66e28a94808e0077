package io.lazaret.store.count;

import io.lazaret.core.schema.TableName;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts gathered in memory, on their way to {@link ValidationCounts#add}. */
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

    // Neighbouring records nearly always count in the same place.
    private @Nullable Key lastKey;
    private long[] lastCount = {};

    public void add(Scope scope, Outcome outcome, Collection<String> reasons) {
        if (lastKey == null || outcome != lastKey.outcome() || !scope.equals(lastKey.scope())) {
            lastKey = new Key(scope, outcome, "");
            lastCount = countOf(lastKey);
        }
        lastCount[0]++;
        for (String reason : reasons) {
            countOf(new Key(scope, outcome, reason))[0]++;
        }
    }

    private long[] countOf(Key key) {
        return counts.computeIfAbsent(key, unused -> new long[1]);
    }

    Map<Key, long[]> counts() {
        return counts;
    }
}
