package io.lazaret.core.contract;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.lazaret.core.text.Patterns;
import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.Numbers;
import io.lazaret.core.value.Times;
import io.lazaret.core.value.Values;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/** Reads the checks of one field, and refuses those that its type could never pass. */
final class CheckParser {
    static final List<String> KEYS = List.of(
            "format",
            "pattern",
            "allowed",
            "min",
            "max",
            "above",
            "below",
            "min_length",
            "max_length",
            "scale",
            "not_in_future");

    /** No two clocks agree. */
    private static final Duration USUAL_LEEWAY = Duration.ofMinutes(1);

    private static final Set<FieldType> NUMBERS = Set.of(FieldType.INTEGER, FieldType.DECIMAL);
    private static final Set<FieldType> TIMES = Set.of(FieldType.DATE, FieldType.TIMESTAMP);

    private final FieldType type;
    private final ZoneId zone;

    CheckParser(FieldType type, ZoneId zone) {
        this.type = type;
        this.zone = zone;
    }

    List<Check> checks(Yaml field) {
        List<Check> checks = field.entries().stream()
                .filter(entry -> KEYS.contains(entry.key()))
                .filter(entry ->
                        !(entry.key().equals("not_in_future") && entry.text().equals("false")))
                .map(this::check)
                .toList();
        requireInOrder(field, "min", "max");
        requireInOrder(field, "min_length", "max_length");
        return checks;
    }

    private Check check(Yaml entry) {
        if (type != FieldType.ANY && !suits(entry.key())) {
            throw entry.error("%s does not apply to the type %s. Give the field another type."
                    .formatted(entry.key(), type.keyword()));
        }
        return switch (entry.key()) {
            case "format" -> Check.format(entry.choice(Format.class));
            case "pattern" -> Check.pattern(pattern(entry));
            case "allowed" -> allowed(entry);
            case "min" -> bound(entry, "is less than ", "is before ", sign -> sign >= 0);
            case "max" -> bound(entry, "is more than ", "is after ", sign -> sign <= 0);
            case "above" -> bound(entry, "is not above ", "is not after ", sign -> sign > 0);
            case "below" -> bound(entry, "is not below ", "is not before ", sign -> sign < 0);
            case "min_length" -> {
                int least = entry.count();
                yield Check.length("is shorter than " + least, length -> length >= least);
            }
            case "max_length" -> {
                int most = entry.count();
                yield Check.length("is longer than " + most, length -> length <= most);
            }
            case "scale" -> Check.scale(entry.count());
            default -> Check.notInFuture(leeway(entry), zone);
        };
    }

    private boolean suits(String key) {
        return switch (key) {
            case "min", "max", "above", "below" -> NUMBERS.contains(type) || TIMES.contains(type);
            case "min_length", "max_length" -> type == FieldType.STRING || type == FieldType.LIST;
            case "scale" -> NUMBERS.contains(type);
            case "not_in_future" -> TIMES.contains(type);
            case "allowed" -> type != FieldType.OBJECT && type != FieldType.LIST && type != FieldType.TIMESTAMP;
            default -> type == FieldType.STRING || NUMBERS.contains(type) || TIMES.contains(type);
        };
    }

    private static Pattern pattern(Yaml entry) {
        try {
            return Patterns.compile(entry.text());
        } catch (PatternSyntaxException e) {
            throw entry.error("The pattern is not RE2 as Lazaret takes it, with no look-around or back-references: "
                    + e.getDescription() + ".");
        }
    }

    private static Check allowed(Yaml entry) {
        if (entry.items().isEmpty()) {
            throw entry.error("allowed lists no value, so nothing could pass.");
        }
        return Check.allowed(entry.items().stream().map(Yaml::text).toList());
    }

    private Check bound(Yaml entry, String forNumbers, String forTimes, IntPredicate sign) {
        Object limit = limit(entry);
        boolean isTime = Values.isTime(limit);
        if (type != FieldType.ANY && isTime != TIMES.contains(type)) {
            throw entry.error("%s must be %s, as the field is."
                    .formatted(entry.key(), isTime ? "a number" : "a date or a timestamp"));
        }
        return Check.bound((isTime ? forTimes : forNumbers) + entry.text(), limit, sign, zone);
    }

    private Object limit(Yaml entry) {
        String text = entry.text();
        try {
            if (Numbers.isNumber(text)) {
                return Numbers.parse(text);
            }
            return text.contains(":") ? Times.timestamp(text, zone) : Times.date(text);
        } catch (BadValue e) {
            throw entry.error(entry.key() + " must be a number, or a date or timestamp in ISO 8601.");
        }
    }

    private void requireInOrder(Yaml field, String lower, String upper) {
        if (field.get(lower).isEmpty() || field.get(upper).isEmpty()) {
            return;
        }
        Object least = limit(field.require(lower));
        Object most = limit(field.require(upper));
        if (Values.isTime(least) != Values.isTime(most) || Values.compare(least, most, zone) > 0) {
            throw field.require(upper).error("No value lies between this %s and %s.".formatted(lower, upper));
        }
    }

    private static Duration leeway(Yaml entry) {
        if (entry.text().equals("true")) {
            return USUAL_LEEWAY;
        }
        if (!entry.text().matches("[0-9]{1,5}[hms]")) {
            throw entry.error("not_in_future is true, or how far ahead a clock may be, such as 5m.");
        }
        return Duration.parse("PT" + entry.text());
    }
}
