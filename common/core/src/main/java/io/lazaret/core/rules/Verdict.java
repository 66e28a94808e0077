package io.lazaret.core.rules;

import io.lazaret.core.contract.Action;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the rule chain says about one record. */
public sealed interface Verdict {
    /** The record flows on. Only an event has a fact. */
    record Accepted(List<Violation> warnings, @Nullable Fact fact) implements Verdict {
        static final Accepted CLEAN_ROW = new Accepted(List.of(), null);
    }

    /**
     * The record does not flow on.
     *
     * @param stage the first that it failed
     * @param violations from every stage that could run, in their order
     * @param action never {@link Action#WARN}
     * @param key an event's id and version, where they could be read
     */
    record Rejected(
            Stage stage,
            List<Violation> violations,
            Action action,
            @Nullable EventKey key) implements Verdict {
        public static Rejected of(Stage stage, Violation violation) {
            return new Rejected(stage, List.of(violation), Action.QUARANTINE, null);
        }

        public List<String> codes() {
            return violations.stream().map(Violation::code).distinct().toList();
        }
    }
}
