package io.lazaret.core.value;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Order, equality and text of the values that rules see. A value is null, a Boolean, a String, a BigDecimal, an
 * Instant, a LocalDate, a Duration, a {@link NonFinite}, or a List or Map of values. No double ever stands for one.
 */
public final class Values {
    private Values() {}

    /** Beside a timestamp, a date is its first moment in the given zone. */
    public static int compare(@Nullable Object left, @Nullable Object right, ZoneId zone) {
        if (left instanceof BigDecimal a && right instanceof BigDecimal b) {
            return a.compareTo(b);
        }
        if (left instanceof String a && right instanceof String b) {
            return Arrays.compare(a.codePoints().toArray(), b.codePoints().toArray());
        }
        if (isTime(left) && isTime(right)) {
            return instant(left, zone).compareTo(instant(right, zone));
        }
        if (left instanceof Duration a && right instanceof Duration b) {
            return a.compareTo(b);
        }
        if (left instanceof Boolean a && right instanceof Boolean b) {
            return a.compareTo(b);
        }
        if (isOnALine(left) && isOnALine(right) && (left instanceof NonFinite || right instanceof NonFinite)) {
            return Integer.compare(endOfLine(left), endOfLine(right));
        }
        throw new BadValue("cannot compare " + kind(left) + " with " + kind(right));
    }

    /** NULL equals only NULL, and NaN nothing. Values of different kinds are a mistake, and not merely unequal. */
    public static boolean equal(@Nullable Object left, @Nullable Object right, ZoneId zone) {
        if (left == null || right == null) {
            return left == null && right == null;
        }
        if (left instanceof String && right instanceof String) {
            return left.equals(right);
        }
        if (left == NonFinite.NAN || right == NonFinite.NAN) {
            return false;
        }
        if (left instanceof List<?> a && right instanceof List<?> b) {
            return a.size() == b.size() && IntStream.range(0, a.size()).allMatch(i -> equal(a.get(i), b.get(i), zone));
        }
        if (left instanceof Map<?, ?> a && right instanceof Map<?, ?> b) {
            return a.keySet().equals(b.keySet())
                    && a.keySet().stream().allMatch(key -> equal(a.get(key), b.get(key), zone));
        }
        return compare(left, right, zone) == 0;
    }

    public static boolean isTime(@Nullable Object value) {
        return value instanceof Instant || value instanceof LocalDate;
    }

    public static Instant instant(@Nullable Object value, ZoneId zone) {
        return value instanceof LocalDate date ? date.atStartOfDay(zone).toInstant() : as(Instant.class, value);
    }

    /** The value, if it is of this kind. */
    public static <T> T as(Class<T> type, @Nullable Object value) {
        if (!type.isInstance(value)) {
            throw new BadValue("found " + kind(value) + " in place of " + kindOf(type));
        }
        return type.cast(requireNonNull(value));
    }

    /** PostgreSQL's own text for a single value, and JSON for a list or an object. */
    public static String text(Object value) {
        if (value instanceof String text) {
            return text;
        }
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        if (value instanceof Instant instant) {
            return Times.text(instant);
        }
        if (value instanceof LocalDate date) {
            return Times.text(date);
        }
        if (value instanceof Boolean truth) {
            return truth ? "t" : "f";
        }
        if (value instanceof NonFinite special) {
            return special.text();
        }
        return value instanceof Duration ? value.toString() : JsonValues.write(value);
    }

    /** Words for what sort of value this is, which tell nothing of its content. */
    public static String kind(@Nullable Object value) {
        if (value == null) {
            return "NULL";
        }
        return value instanceof NonFinite ? "NaN or infinity" : kindOf(value.getClass());
    }

    private static String kindOf(Class<?> type) {
        if (List.class.isAssignableFrom(type)) {
            return "a list";
        }
        if (Map.class.isAssignableFrom(type)) {
            return "an object";
        }
        return switch (type.getSimpleName()) {
            case "String" -> "text";
            case "BigDecimal" -> "a number";
            case "Boolean" -> "true or false";
            case "Instant" -> "a timestamp";
            case "LocalDate" -> "a date";
            default -> "a duration";
        };
    }

    private static boolean isOnALine(@Nullable Object value) {
        return value instanceof BigDecimal || isTime(value) || (value instanceof NonFinite && value != NonFinite.NAN);
    }

    private static int endOfLine(@Nullable Object value) {
        if (value instanceof NonFinite) {
            return value == NonFinite.INFINITY ? 1 : -1;
        }
        return 0;
    }
}
