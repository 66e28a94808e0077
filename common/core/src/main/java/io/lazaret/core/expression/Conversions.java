package io.lazaret.core.expression;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.Booleans;
import io.lazaret.core.value.TimePattern;
import io.lazaret.core.value.Times;
import io.lazaret.core.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions that read a value out of text. */
final class Conversions {
    private static final Pattern DURATION_PART = Pattern.compile("([0-9]{1,18}(?:\\.[0-9]{1,9})?)(d|h|ms|m|s|us|ns)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "d", ChronoUnit.DAYS,
            "h", ChronoUnit.HOURS,
            "m", ChronoUnit.MINUTES,
            "s", ChronoUnit.SECONDS,
            "ms", ChronoUnit.MILLIS,
            "us", ChronoUnit.MICROS,
            "ns", ChronoUnit.NANOS);

    private Conversions() {}

    static <T> T read(Supplier<T> reader) {
        try {
            return reader.get();
        } catch (BadValue e) {
            throw new BadValue("converts text that " + e.why());
        }
    }

    static boolean bool(@Nullable Object value) {
        return value instanceof String text ? read(() -> Booleans.parse(text)) : Values.as(Boolean.class, value);
    }

    /** From ISO 8601, from text in the pattern that is the second argument, from a date, or from epoch seconds. */
    static Instant timestamp(Call call) {
        ZoneId zone = call.frame().zone;
        if (call.count() == 2) {
            String text = call.text(0);
            String pattern = call.text(1);
            return read(() -> new TimePattern(pattern).timestamp(text, zone));
        }
        if (call.value(0) instanceof BigDecimal seconds) {
            return Instant.EPOCH.plus(ofNanos(seconds.movePointRight(9)));
        }
        return call.value(0) instanceof String text
                ? read(() -> Times.timestamp(text, zone))
                : Values.instant(call.value(0), zone);
    }

    static LocalDate date(Call call) {
        if (call.count() == 2) {
            String text = call.text(0);
            String pattern = call.text(1);
            return read(() -> new TimePattern(pattern).date(text));
        }
        ZoneId zone = call.frame().zone;
        return call.value(0) instanceof String text
                ? read(() -> Times.date(text))
                : LocalDate.ofInstant(Values.instant(call.value(0), zone), zone);
    }

    static Duration duration(String text) {
        int at = text.startsWith("-") ? 1 : 0;
        Matcher part = DURATION_PART.matcher(text);
        BigDecimal nanos = BigDecimal.ZERO;
        do {
            if (!part.region(at, text.length()).lookingAt()) {
                throw new BadValue("is not a duration such as 1h30m");
            }
            long unit = requireNonNull(UNITS.get(part.group(2))).getDuration().toNanos();
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
            at = part.end();
        } while (at < text.length());
        return ofNanos(text.startsWith("-") ? nanos.negate() : nanos);
    }

    private static Duration ofNanos(BigDecimal nanos) {
        BigInteger[] parts = nanos.toBigInteger().divideAndRemainder(BigInteger.TEN.pow(9));
        if (parts[0].bitLength() >= Long.SIZE - 1) {
            throw new BadValue("is out of range");
        }
        return Duration.ofSeconds(parts[0].longValue(), parts[1].longValue());
    }
}
