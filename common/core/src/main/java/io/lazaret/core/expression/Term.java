package io.lazaret.core.expression;

import org.jspecify.annotations.Nullable;

/** A part of an expression, ready to run. */
interface Term {
    @Nullable
    Object evaluate(Frame frame);

    record Constant(@Nullable Object value) implements Term {
        @Override
        public @Nullable Object evaluate(Frame frame) {
            return value;
        }
    }
}
