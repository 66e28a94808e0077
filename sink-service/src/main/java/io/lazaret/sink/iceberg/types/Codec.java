package io.lazaret.sink.iceberg.types;

import static java.time.ZoneOffset.UTC;

import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.Booleans;
import io.lazaret.core.value.ColumnReader;
import io.lazaret.core.value.Numbers;
import io.lazaret.core.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Carries one column's values between PostgreSQL's text and Iceberg's forms, so that the text comes back the same. */
record Codec(Function<String, Object> parser, Function<Object, String> printer) {
    private static final ColumnReader DATES = ColumnReader.of("date", UTC);
    private static final ColumnReader TIMES = ColumnReader.of("timestamp with time zone", UTC);
    private static final ColumnReader ARRAYS = ColumnReader.of("text[]", UTC);
    private static final Pattern NEEDS_QUOTES = Pattern.compile("(?is)|null|.*[\"\\\\{},\\s].*");
    private static final long MICROS_A_SECOND = 1_000_000;

    /** The column's type may be wider than the source's. */
    static Codec of(Type type, String sourceType) {
        boolean real = sourceType.startsWith("real");
        return switch (type.typeId()) {
            case STRING -> new Codec(text -> text, Object::toString);
            case BOOLEAN -> new Codec(Booleans::parse, Values::text);
            case INTEGER -> new Codec(Integer::valueOf, Object::toString);
            case LONG -> new Codec(Long::valueOf, Object::toString);
            case FLOAT ->
                new Codec(text -> (float) floating(text, Float.parseFloat(text)), value -> FloatText.of((float) value));
            case DOUBLE ->
                real
                        ? new Codec(
                                text -> floating(text, Float.parseFloat(text)),
                                value -> FloatText.of((float) (double) value))
                        : new Codec(
                                text -> floating(text, Double.parseDouble(text)),
                                value -> FloatText.of((double) value));
            case DECIMAL -> new Codec(text -> decimal(text, (Types.DecimalType) type), Values::text);
            case DATE ->
                new Codec(
                        text -> Math.toIntExact(
                                Values.as(LocalDate.class, DATES.read(text)).toEpochDay()),
                        value -> Values.text(LocalDate.ofEpochDay((int) value)));
            case TIMESTAMP ->
                new Codec(
                        text -> micros(Values.as(Instant.class, TIMES.read(text))),
                        value -> timestamp((long) value, (Types.TimestampType) type));
            case UUID -> new Codec(Codec::uuid, Object::toString);
            case BINARY ->
                new Codec(
                        Codec::bytes,
                        value -> "\\x" + HexFormat.of().formatHex(ByteBuffers.toByteArray((ByteBuffer) value)));
            case LIST -> listOf(of(type.asListType().elementType(), sourceType));
            default -> new Codec(Codec::foreign, Object::toString);
        };
    }

    /** Throws {@link BadValue} for a value that the column cannot hold. */
    Object parse(String text) {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException | ArithmeticException e) {
            // Their messages quote the value.
            throw new BadValue("does not fit");
        }
    }

    @Nullable
    String print(@Nullable Object value) {
        return value == null ? null : printer.apply(value);
    }

    /** For a column that somebody added by hand. */
    private static Object foreign(String text) {
        throw new BadValue("is for a type that Lazaret does not write");
    }

    /** Java alone would also read 1.5f, and take a number that is too large for infinity. */
    private static double floating(String text, double value) {
        if (Double.isFinite(value) != Character.isDigit(text.charAt(text.length() - 1))) {
            throw new BadValue("is not a number within its range");
        }
        return value;
    }

    private static BigDecimal decimal(String text, Types.DecimalType type) {
        BigDecimal number = Numbers.parse(text).setScale(type.scale(), RoundingMode.UNNECESSARY);
        if (number.precision() > type.precision()) {
            throw new BadValue("has too many digits");
        }
        return number;
    }

    static long micros(Instant time) {
        return Math.addExact(Math.multiplyExact(time.getEpochSecond(), MICROS_A_SECOND), time.getNano() / 1000);
    }

    private static String timestamp(long micros, Types.TimestampType type) {
        String text = Values.text(Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
        return type.shouldAdjustToUTC() ? text : text.replace("+00", "");
    }

    /** Java alone would also read 1-2-3-4-5. */
    private static UUID uuid(String text) {
        if (text.length() != 36) {
            throw new BadValue("is not a UUID");
        }
        return UUID.fromString(text);
    }

    private static ByteBuffer bytes(String text) {
        if (!text.startsWith("\\x")) {
            throw new BadValue("is not in hex");
        }
        return ByteBuffer.wrap(HexFormat.of().parseHex(text, 2, text.length()));
    }

    private static Codec listOf(Codec element) {
        return new Codec(
                text -> {
                    var values = new ArrayList<@Nullable Object>();
                    for (Object item : Values.as(List.class, ARRAYS.read(text))) {
                        if (item instanceof List || text.startsWith("[")) {
                            throw new BadValue("has several dimensions, or bounds of its own");
                        }
                        values.add(item == null ? null : element.parse((String) item));
                    }
                    return values;
                },
                value -> {
                    var text = new StringJoiner(",", "{", "}");
                    ((List<?>) value).forEach(item -> text.add(inArray(element.print(item))));
                    return text.toString();
                });
    }

    private static String inArray(@Nullable String item) {
        if (item == null) {
            return "NULL";
        }
        return NEEDS_QUOTES.matcher(item).matches()
                ? '"' + item.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
                : item;
    }
}
