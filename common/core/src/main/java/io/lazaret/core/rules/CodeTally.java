package io.lazaret.core.rules;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Counts records by reason code, for a report. */
public final class CodeTally {
    private static final int EXAMPLES = 5;

    /**
     * The records with one code.
     *
     * @param message that of the first
     * @param examples where to find the first few
     */
    public record Count(String code, String message, long records, List<String> examples) {}

    private final Map<String, Count> counts = new HashMap<>();

    /** Counts one record once under each of its codes. */
    public void add(List<Violation> violations, String where) {
        Set<String> seen = new HashSet<>();
        for (Violation violation : violations) {
            if (seen.add(violation.code())) {
                counts.merge(
                        violation.code(),
                        new Count(violation.code(), violation.message(), 1, List.of(where)),
                        CodeTally::sum);
            }
        }
    }

    /** The commonest first. */
    public List<Count> counts() {
        return counts.values().stream()
                .sorted(Comparator.comparingLong(Count::records).reversed().thenComparing(Count::code))
                .toList();
    }

    private static Count sum(Count known, Count next) {
        List<String> examples = known.examples().size() < EXAMPLES
                ? Stream.concat(known.examples().stream(), next.examples().stream())
                        .toList()
                : known.examples();
        return new Count(known.code(), known.message(), known.records() + 1, examples);
    }
}
