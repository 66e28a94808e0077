package io.lazaret.core.expression;

import io.lazaret.core.value.BadValue;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A CEL expression over the fields of one record. CEL's own parser reads it. It is evaluated here, because CEL's
 * runtime has no exact decimals and quotes values in its errors.
 */
public final class Expression {
    private final String text;
    private final Term root;
    private final List<String> variables;
    private final Set<String> reads;
    private final int locals;

    Expression(String text, Term root, List<String> variables, Set<String> reads, int locals) {
        this.text = text;
        this.root = root;
        this.variables = List.copyOf(variables);
        this.reads = Collections.unmodifiableSet(reads);
        this.locals = locals;
    }

    /** Refuses bad syntax, an unknown function and a bad pattern, with the code {@code BAD_EXPRESSION}. */
    public static Expression parse(String text) {
        return new Translator(text).translate();
    }

    /** The top-level fields that it names, in the order of their first use. */
    public List<String> variables() {
        return variables;
    }

    /** JSON pointers to all that can bear on the result. Each stands for everything below it too. */
    public Set<String> reads() {
        return reads;
    }

    /**
     * Gives the result, or throws {@link BadValue}.
     *
     * @param values the record's values; one that could not be read is its {@link BadValue}
     * @param slots for each of {@link #variables}, its place in {@code values}
     */
    public @Nullable Object evaluate(@Nullable Object[] values, int[] slots, Instant now, ZoneId zone) {
        try {
            return root.evaluate(new Frame(values, slots, locals, now, zone));
        } catch (ArithmeticException | DateTimeException e) {
            throw new BadValue("met a number or a time that is out of range");
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
