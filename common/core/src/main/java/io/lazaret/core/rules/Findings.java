package io.lazaret.core.rules;

import io.lazaret.core.contract.Action;
import io.lazaret.core.patch.Documents;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what is wrong with one record. A clean one allocates nothing further. */
final class Findings {
    /** A list with a million bad items must not give a million messages. Past this, only new codes are kept. */
    private static final int MOST_REPEATS = 20;

    private List<Violation> violations = List.of();
    private List<Violation> warnings = List.of();
    private List<Violation> schemaViolations = List.of();
    private Action action = Action.WARN;

    void add(Stage at, Action asked, Violation violation) {
        if (asked == Action.WARN) {
            warnings = with(warnings, violation);
            return;
        }

        if (asked.compareTo(action) > 0) {
            action = asked;
        }
        violations = with(violations, violation);
        if (at == Stage.SCHEMA) {
            schemaViolations = violations;
        }
    }

    boolean rejects() {
        return !violations.isEmpty();
    }

    /** Whether this field, or one inside or around it, has failed a check that already keeps the record back. */
    boolean blames(String pointer) {
        return schemaViolations.stream()
                .map(Violation::field)
                .anyMatch(field -> Documents.isWithin(field, pointer) || Documents.isWithin(pointer, field));
    }

    Verdict rejected(@Nullable EventKey key) {
        return new Verdict.Rejected(
                schemaViolations.isEmpty() ? Stage.BUSINESS : Stage.SCHEMA, violations, action, key);
    }

    Verdict accepted(@Nullable Fact fact) {
        return fact == null && warnings.isEmpty() ? Verdict.Accepted.CLEAN_ROW : new Verdict.Accepted(warnings, fact);
    }

    private static List<Violation> with(List<Violation> known, Violation violation) {
        if (known.size() >= MOST_REPEATS
                && known.stream().anyMatch(other -> other.code().equals(violation.code()))) {
            return known;
        }
        return Stream.concat(known.stream(), Stream.of(violation)).toList();
    }
}
