package io.lazaret.core.contract;

import com.google.re2j.Pattern;
import io.lazaret.core.value.NonFinite;
import io.lazaret.core.value.Numbers;
import io.lazaret.core.value.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;

/**
 * One condition on a value that is not NULL.
 *
 * @param complaint what follows the field's name when the condition does not hold
 */
public record Check(String complaint, Condition condition) {
    /** It throws {@link BadValue} for a value of a kind that it cannot judge. */
    public interface Condition {
        boolean holds(Object value, Instant now);
    }

    static Check format(Format format) {
        return new Check("is not " + format.words(), (value, now) -> format.fits(Values.text(value)));
    }

    static Check pattern(Pattern pattern) {
        return new Check("does not match " + pattern.pattern(), (value, now) -> pattern.matches(Values.text(value)));
    }

    /** Numbers are compared as numbers, so 1.0 is allowed where 1 is. */
    static Check allowed(List<String> choices) {
        Set<String> texts = new HashSet<>(choices);
        Set<BigDecimal> numbers = new TreeSet<>();
        choices.stream().filter(Numbers::isNumber).map(Numbers::parse).forEach(numbers::add);
        String complaint = choices.size() <= 10
                ? "is not one of " + String.join(", ", choices)
                : "is not one of the " + choices.size() + " allowed values";
        return new Check(complaint, (value, now) -> {
            if (value instanceof BigDecimal number) {
                return numbers.contains(number);
            }
            return texts.contains(value instanceof Boolean ? value.toString() : Values.text(value));
        });
    }

    /** Takes what the sign of value minus limit must be. NaN is within no bound. */
    static Check bound(String complaint, Object limit, IntPredicate sign, ZoneId zone) {
        return new Check(
                complaint, (value, now) -> value != NonFinite.NAN && sign.test(Values.compare(value, limit, zone)));
    }

    static Check length(String complaint, IntPredicate fits) {
        return new Check(complaint, (value, now) -> {
            if (value instanceof List<?> items) {
                return fits.test(items.size());
            }
            String text = Values.text(value);
            return fits.test(text.codePointCount(0, text.length()));
        });
    }

    static Check scale(int places) {
        return new Check("has more than " + places + " decimal places", (value, now) -> {
            BigDecimal number = Values.as(BigDecimal.class, value);
            return number.scale() <= places || Numbers.places(number) <= places;
        });
    }

    static Check notInFuture(Duration leeway, ZoneId zone) {
        return new Check("is in the future", (value, now) -> Values.compare(value, now.plus(leeway), zone) <= 0);
    }
}
