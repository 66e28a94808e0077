package io.lazaret.sink.postgres;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds a type that holds the values of two others unchanged. The answer does not depend on which came first, so rows
 * of an old shape and a new one may arrive in any order.
 */
final class ColumnTypes {
    static final String TEXT = "text";

    private static final List<String> EXACT_NUMBERS = List.of("smallint", "integer", "bigint", "numeric");
    private static final Set<String> FLOATS = Set.of("real", "double precision");
    private static final Set<String> BOUNDED_BY_MODIFIER = Set.of(
            "numeric",
            "character varying",
            "bit varying",
            "interval",
            "time without time zone",
            "time with time zone",
            "timestamp without time zone",
            "timestamp with time zone");
    private static final Pattern MODIFIER = Pattern.compile("\\((\\d+)(,-?\\d+)?\\)");

    private ColumnTypes() {}

    /** Both as {@code format_type} spells them. Types that have nothing in common meet in text. */
    static String covering(String one, String other) {
        if (one.equals(other)) {
            return one;
        }
        if (one.endsWith("[]") && other.endsWith("[]")) {
            // A column of text can take its type back later, and one of text[] is left alone.
            String element = covering(element(one), element(other));
            boolean wereStrings = isString(element(one)) && isString(element(other));
            return element.equals(TEXT) && !wereStrings ? TEXT : element + "[]";
        }
        String base = base(one);
        String otherBase = base(other);
        if (base.equals(otherBase) && BOUNDED_BY_MODIFIER.contains(base)) {
            return wider(one, other);
        }
        if (EXACT_NUMBERS.contains(base) && EXACT_NUMBERS.contains(otherBase)) {
            return EXACT_NUMBERS.get(Math.max(EXACT_NUMBERS.indexOf(base), EXACT_NUMBERS.indexOf(otherBase)));
        }
        return FLOATS.contains(one) && FLOATS.contains(other) ? "double precision" : TEXT;
    }

    /** Another scale would pad or round a number, so only the type without a modifier holds both. */
    private static String wider(String one, String other) {
        Matcher first = MODIFIER.matcher(one);
        Matcher second = MODIFIER.matcher(other);
        if (!first.find() || !second.find() || !Objects.equals(first.group(2), second.group(2))) {
            return base(one);
        }
        return Integer.parseInt(first.group(1)) > Integer.parseInt(second.group(1)) ? one : other;
    }

    /** The expression that carries a column over. A plain cast where that is exact, since it may spare a rewrite. */
    static String conversion(String column, String from, String to) {
        boolean sameFamily = base(from).equals(base(to))
                || EXACT_NUMBERS.contains(from)
                || base(from).equals("character varying");
        return (sameFamily ? column : textOf(column)) + "::" + to;
    }

    /** The type's own output. A cast to text spells some types otherwise, and trims {@code character}. */
    static String textOf(String expression) {
        return "(case when %1$s is not null then format('%%s', %1$s) end)".formatted(expression);
    }

    /** The type without its limits. A bare {@code character} would mean one character. */
    static String unbounded(String type) {
        return base(type).equals("character") ? "bpchar" : base(type);
    }

    static boolean isString(String type) {
        return type.equals(TEXT) || base(type).equals("character varying");
    }

    private static String element(String arrayType) {
        return arrayType.substring(0, arrayType.length() - 2);
    }

    private static String base(String type) {
        return MODIFIER.matcher(type).replaceFirst("");
    }
}
