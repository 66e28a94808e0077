package io.lazaret.core.expression;

import io.lazaret.core.value.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The evaluated arguments of one function call. */
record Call(List<@Nullable Object> arguments, Frame frame) {
    static Call of(List<Term> terms, Frame frame) {
        List<@Nullable Object> arguments = new ArrayList<>(terms.size());
        for (Term term : terms) {
            arguments.add(term.evaluate(frame));
        }
        return new Call(arguments, frame);
    }

    int count() {
        return arguments.size();
    }

    @Nullable
    Object value(int index) {
        return arguments.get(index);
    }

    String text(int index) {
        return Values.as(String.class, value(index));
    }

    BigDecimal number(int index) {
        return Operators.number(value(index));
    }

    List<?> list(int index) {
        List<?> items = Values.as(List.class, value(index));
        frame.spend(items.size());
        return items;
    }
}
