package io.lazaret.core.rules;

import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.CsvSettings;
import io.lazaret.core.contract.Field;
import io.lazaret.core.contract.FieldType;
import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.Booleans;
import io.lazaret.core.value.JsonValues;
import io.lazaret.core.value.NonFinite;
import io.lazaret.core.value.Numbers;
import io.lazaret.core.value.TimePattern;
import io.lazaret.core.value.Times;
import io.lazaret.core.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives a value the type that its field declares, or throws {@link BadValue}. Nothing is guessed or rounded. */
final class Typer {
    private static final BigDecimal LEAST_INTEGER = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal GREATEST_INTEGER = BigDecimal.valueOf(Long.MAX_VALUE);
    private static final int NANOS_IN_A_MICROSECOND = 1_000;

    private final ZoneId zone;
    private final CsvSettings csv;
    private final boolean isStream;

    Typer(Contract contract) {
        this.zone = contract.timezone();
        this.csv = contract.csv();
        this.isStream = contract.isStream();
    }

    /** JSON has no dates, so those are text under either typing. */
    Object type(Field field, Object value, Typing typing) {
        Object read = typing == Typing.TEXT && value instanceof String text ? fromCell(field.type(), text) : value;
        return switch (field.type()) {
            case STRING -> require(read instanceof String, read, "text");
            case INTEGER -> integer(read);
            case DECIMAL -> require(read instanceof BigDecimal || read instanceof NonFinite, read, "a number");
            case BOOLEAN -> require(read instanceof Boolean, read, "true or false");
            case DATE -> read instanceof String text ? Times.date(text) : require(isTime(read), read, "a date");
            case TIMESTAMP -> timestamp(field, read instanceof String text ? Times.timestamp(text, zone) : read);
            case OBJECT -> require(read instanceof Map, read, "an object");
            case LIST -> require(read instanceof List, read, "a list");
            case ANY -> read;
        };
    }

    private Object fromCell(FieldType type, String cell) {
        return switch (type) {
            case STRING, ANY -> cell;
            case INTEGER, DECIMAL -> number(cell.strip());
            case BOOLEAN -> Booleans.parse(cell.strip());
            case DATE -> time(cell.strip(), csv.dateFormat(), "date_format", Times::date, TimePattern::date);
            case TIMESTAMP ->
                time(
                        cell.strip(),
                        csv.timestampFormat(),
                        "timestamp_format",
                        text -> Times.timestamp(text, zone),
                        (pattern, text) -> pattern.timestamp(text, zone));
            case OBJECT, LIST -> Objects.requireNonNullElse(JsonValues.parse(cell), cell);
        };
    }

    private BigDecimal number(String cell) {
        if (csv.decimalComma()) {
            if (cell.indexOf('.') >= 0) {
                throw new BadValue("has a point, but csv.decimal_comma is set and thousands separators are not read");
            }
            return Numbers.parse(cell.replace(',', '.'));
        }
        if (isStream && cell.indexOf(',') >= 0) {
            throw new BadValue("has a comma. If that is the decimal mark, set csv.decimal_comma in the contract");
        }
        return Numbers.parse(cell);
    }

    /** A repair writes ISO 8601, so that is read too, unless the pattern puts the day where ISO has the month. */
    private Object time(
            String cell,
            @Nullable TimePattern pattern,
            String setting,
            Function<String, Object> iso,
            BiFunction<TimePattern, String, Object> patterned) {
        try {
            return pattern == null ? iso.apply(cell) : patterned.apply(pattern, cell);
        } catch (BadValue e) {
            boolean looksIso = cell.length() > 4 && cell.indexOf('-') == 4;
            if (pattern != null) {
                if (looksIso && !pattern.toString().matches("[yu]+-d.*")) {
                    return iso.apply(cell);
                }
                throw new BadValue(e.why() + " " + pattern);
            }
            throw looksIso || !isStream
                    ? e
                    : new BadValue(e.why() + ". For another form, set csv." + setting + " in the contract");
        }
    }

    private static BigDecimal integer(Object value) {
        var number = (BigDecimal) require(value instanceof BigDecimal, value, "a whole number");
        if (Numbers.places(number) > 0) {
            throw new BadValue("is not a whole number");
        }
        BigDecimal whole = number.setScale(0, RoundingMode.UNNECESSARY);
        if (whole.compareTo(LEAST_INTEGER) < 0 || whole.compareTo(GREATEST_INTEGER) > 0) {
            throw new BadValue("does not fit in 64 bits. For such numbers, give the field the type decimal");
        }
        return whole;
    }

    private static Object timestamp(Field field, Object value) {
        if (value instanceof Instant instant && instant.get(ChronoField.NANO_OF_SECOND) % NANOS_IN_A_MICROSECOND != 0) {
            if (!field.truncate()) {
                throw new BadValue(
                        "is finer than the microseconds that targets keep. To cut it, set truncate on the field");
            }
            return instant.truncatedTo(ChronoUnit.MICROS);
        }
        return require(isTime(value), value, "a timestamp");
    }

    private static boolean isTime(Object value) {
        return Values.isTime(value) || value instanceof NonFinite;
    }

    private static Object require(boolean fits, Object value, String wanted) {
        if (!fits) {
            throw new BadValue("is " + Values.kind(value) + ", not " + wanted);
        }
        return value;
    }
}
