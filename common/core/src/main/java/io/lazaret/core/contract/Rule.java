package io.lazaret.core.contract;

import io.lazaret.core.expression.Expression;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A condition over several fields.
 *
 * @param when the records that it applies to; absent for all
 * @param message the owner's own words for a breach
 */
public record Rule(
        String code,
        @Nullable Expression when,
        Expression must,
        Action action,
        @Nullable String message) {
    /** The top-level fields that it reads, those of {@code must} first. */
    public List<String> variables() {
        return Stream.concat(Stream.of(must), Stream.ofNullable(when))
                .flatMap(expression -> expression.variables().stream())
                .distinct()
                .toList();
    }

    /** The pointers of the values that it looks at. */
    public List<String> reads() {
        return Stream.concat(Stream.of(must), Stream.ofNullable(when))
                .flatMap(expression -> expression.reads().stream())
                .toList();
    }
}
