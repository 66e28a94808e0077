package io.lazaret.core.expression;

import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.Numbers;
import io.lazaret.core.value.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CEL's operators, over exact decimals. */
final class Operators {
    /** A quotient that does not end is cut here, far beyond what any currency needs. */
    private static final MathContext QUOTIENT = new MathContext(50, RoundingMode.HALF_EVEN);

    private interface Binary {
        @Nullable
        Object apply(@Nullable Object left, @Nullable Object right, Frame frame);
    }

    private Operators() {}

    /** Null if the name is that of a function. */
    static @Nullable Term of(String name, List<Term> operands) {
        return switch (name) {
            case "_&&_" -> logic(operands, false);
            case "_||_" -> logic(operands, true);
            case "!_" -> frame -> !truth(operands.get(0), frame);
            case "-_" -> frame -> number(operands.get(0).evaluate(frame)).negate();
            case "_?_:_" ->
                frame -> operands.get(truth(operands.get(0), frame) ? 1 : 2).evaluate(frame);
            case "_==_" -> binary(operands, (a, b, frame) -> Values.equal(a, b, frame.zone));
            case "_!=_" -> binary(operands, (a, b, frame) -> !Values.equal(a, b, frame.zone));
            case "_<_" -> binary(operands, (a, b, frame) -> Values.compare(a, b, frame.zone) < 0);
            case "_<=_" -> binary(operands, (a, b, frame) -> Values.compare(a, b, frame.zone) <= 0);
            case "_>_" -> binary(operands, (a, b, frame) -> Values.compare(a, b, frame.zone) > 0);
            case "_>=_" -> binary(operands, (a, b, frame) -> Values.compare(a, b, frame.zone) >= 0);
            case "_+_" -> binary(operands, Operators::add);
            case "_-_" -> binary(operands, Operators::subtract);
            case "_*_" ->
                binary(operands, (a, b, frame) -> Numbers.bounded(number(a).multiply(number(b))));
            case "_/_" ->
                binary(operands, (a, b, frame) -> Numbers.bounded(number(a).divide(divisor(b), QUOTIENT)));
            case "_%_" -> binary(operands, (a, b, frame) -> number(a).remainder(divisor(b)));
            case "@in" -> binary(operands, Operators::isIn);
            case "_[_]" -> binary(operands, (a, b, frame) -> item(a, b));
            default -> null;
        };
    }

    static boolean truth(Term term, Frame frame) {
        return Values.as(Boolean.class, term.evaluate(frame));
    }

    static BigDecimal number(@Nullable Object value) {
        return Values.as(BigDecimal.class, value);
    }

    /** A member that is absent, or whose owner is NULL, is NULL. */
    static @Nullable Object member(@Nullable Object owner, String name) {
        return owner == null ? null : Frame.readable(Values.as(Map.class, owner).get(name));
    }

    private static Term binary(List<Term> operands, Binary operator) {
        Term left = operands.get(0);
        Term right = operands.get(1);
        return frame -> operator.apply(left.evaluate(frame), right.evaluate(frame), frame);
    }

    /** As in CEL, an operand that decides the matter outweighs one that cannot be evaluated, in either order. */
    private static Term logic(List<Term> terms, boolean decisive) {
        Term[] operands = terms.toArray(Term[]::new);
        return frame -> {
            BadValue failure = null;
            for (Term operand : operands) {
                try {
                    if (truth(operand, frame) == decisive) {
                        return decisive;
                    }
                } catch (BadValue e) {
                    failure = e;
                }
            }
            if (failure != null) {
                throw failure;
            }
            return !decisive;
        };
    }

    private static Object add(@Nullable Object left, @Nullable Object right, Frame frame) {
        if (left instanceof BigDecimal a) {
            return a.add(number(right));
        }
        if (left instanceof String a) {
            String b = Values.as(String.class, right);
            frame.spendOnText((long) a.length() + b.length());
            return a + b;
        }
        if (left instanceof List<?> a) {
            List<?> b = Values.as(List.class, right);
            frame.spend((long) a.size() + b.size());
            return Stream.concat(a.stream(), b.stream()).toList();
        }
        if (left instanceof Duration a) {
            return right instanceof Duration b ? a.plus(b) : later(right, a, frame);
        }
        if (Values.isTime(left)) {
            return later(left, Values.as(Duration.class, right), frame);
        }
        throw new BadValue("cannot add to " + Values.kind(left));
    }

    private static Object subtract(@Nullable Object left, @Nullable Object right, Frame frame) {
        if (left instanceof Duration a) {
            return a.minus(Values.as(Duration.class, right));
        }
        if (left instanceof LocalDate a && right instanceof LocalDate b) {
            return Duration.ofDays(ChronoUnit.DAYS.between(b, a));
        }
        if (Values.isTime(left)) {
            return right instanceof Duration b
                    ? later(left, b.negated(), frame)
                    : Duration.between(Values.instant(right, frame.zone), Values.instant(left, frame.zone));
        }
        return number(left).subtract(number(right));
    }

    /** A date that moves by whole days stays a date, whatever the clocks do. */
    private static Object later(@Nullable Object time, Duration by, Frame frame) {
        return time instanceof LocalDate date && by.equals(Duration.ofDays(by.toDays()))
                ? date.plusDays(by.toDays())
                : Values.instant(time, frame.zone).plus(by);
    }

    private static BigDecimal divisor(@Nullable Object value) {
        BigDecimal divisor = number(value);
        if (divisor.signum() == 0) {
            throw new BadValue("divides by zero");
        }
        return divisor;
    }

    private static boolean isIn(@Nullable Object value, @Nullable Object container, Frame frame) {
        if (container instanceof Map<?, ?> members) {
            return members.containsKey(value);
        }
        List<?> items = Values.as(List.class, container);
        frame.spend(items.size());
        for (Object item : items) {
            if (Values.equal(value, Frame.readable(item), frame.zone)) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable Object item(@Nullable Object container, @Nullable Object key) {
        if (!(container instanceof List<?> items)) {
            return member(container, Values.as(String.class, key));
        }
        int index = number(key).intValueExact();
        if (index < 0 || index >= items.size()) {
            throw new BadValue("asks for an item that the list does not have");
        }
        return Frame.readable(items.get(index));
    }
}
