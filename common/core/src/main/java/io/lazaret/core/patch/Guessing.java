package io.lazaret.core.patch;

import io.lazaret.core.contract.Rule;
import io.lazaret.core.rules.RuleChain;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the patches whose preview answers a question about a masked value. Under {@code total == quantity * price}, to
 * set the total and see it pass is to learn the price. Real repairs look the same, so these are counted and not refused.
 */
public final class Guessing {
    private Guessing() {}

    public static boolean isGuess(Patch patch, RuleChain chain) {
        // A replacement leaves nothing of an event. Of a row it leaves the key.
        if (patch.replacement() != null && chain.contract().isStream()) {
            return false;
        }
        return chain.contract().rules().stream()
                .map(Rule::reads)
                .filter(reads -> patch.replacement() != null
                        || reads.stream()
                                .anyMatch(read -> stepsAt(patch, read).findAny().isPresent()))
                .flatMap(List::stream)
                .anyMatch(read -> !chain.masks().isOpen(read) && !isTyped(patch, read));
    }

    /** Whether all of the value comes from the patch's author. */
    private static boolean isTyped(Patch patch, String pointer) {
        return stepsAt(patch, pointer).allMatch(step -> step.value() != null)
                && stepsAt(patch, pointer).anyMatch(step -> Documents.isWithin(pointer, step.path()));
    }

    private static Stream<Step> stepsAt(Patch patch, String pointer) {
        return patch.steps().stream()
                .filter(step -> step.writes().stream()
                        .anyMatch(written ->
                                Documents.isWithin(pointer, written) || Documents.isWithin(written, pointer)));
    }
}
