package io.lazaret.core.schema;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells whether one type holds every value of another. Types are spelled as {@code format_type} does. */
final class Widening {
    private static final Pattern MODIFIER = Pattern.compile("\\((\\d+)(?:,(-?\\d+))?\\)");
    private static final Map<String, Integer> INTEGER_DIGITS = Map.of("smallint", 5, "integer", 10, "bigint", 19);
    private static final Set<String> STRINGS = Set.of("text", "character varying", "character", "bpchar");
    private static final Set<List<String>> WIDER_KINDS =
            Set.of(List.of("real", "double precision"), List.of("bit", "bit varying"));
    private static final int FINEST_TIME = 6;

    private record Type(String base, @Nullable Integer size, int scale) {
        static Type of(String spelled) {
            Matcher modifier = MODIFIER.matcher(spelled);
            if (!modifier.find()) {
                boolean isTime = spelled.startsWith("time") || spelled.startsWith("interval");
                return new Type(spelled, isTime ? Integer.valueOf(FINEST_TIME) : INTEGER_DIGITS.get(spelled), 0);
            }
            int size = Integer.parseInt(modifier.group(1));
            int scale = modifier.group(2) == null ? 0 : Integer.parseInt(modifier.group(2));
            return new Type(modifier.replaceFirst(""), size, scale);
        }

        boolean hasRoomFor(Type other) {
            return size == null
                    || (other.size != null && scale >= other.scale && size - scale >= other.size - other.scale);
        }
    }

    private Widening() {}

    static boolean holds(String wider, String narrower) {
        if (wider.endsWith("[]") || narrower.endsWith("[]")) {
            return wider.endsWith("[]")
                    && narrower.endsWith("[]")
                    && holds(wider.replace("[]", ""), narrower.replace("[]", ""));
        }
        Type to = Type.of(wider);
        Type from = Type.of(narrower);
        return isOfAKind(from.base(), to.base()) && to.hasRoomFor(from);
    }

    private static boolean isOfAKind(String from, String to) {
        return from.equals(to)
                || WIDER_KINDS.contains(List.of(from, to))
                || (INTEGER_DIGITS.containsKey(from) && (INTEGER_DIGITS.containsKey(to) || to.equals("numeric")))
                || (STRINGS.contains(from) && STRINGS.contains(to) && !to.equals("character"));
    }
}
