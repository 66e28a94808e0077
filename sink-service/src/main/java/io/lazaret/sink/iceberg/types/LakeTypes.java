package io.lazaret.sink.iceberg.types;

import io.lazaret.core.value.ColumnReader;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Chooses a column's Iceberg type. Whatever has no exact one is kept as PostgreSQL's text. */
final class LakeTypes {
    static final Type TEXT = Types.StringType.get();
    private static final Pattern DECIMAL = Pattern.compile("numeric\\((\\d+),(\\d+)\\)");
    private static final int MOST_DIGITS = 38;

    private LakeTypes() {}

    /** Takes the type as {@code format_type} spells it. A list's element has no id yet. */
    static Type of(String type) {
        if (type.endsWith("[]")) {
            String name = type.substring(0, type.length() - 2);
            Type element = of(name);
            // An array of what is only kept as text may have another delimiter, so it is kept whole.
            return element.equals(TEXT) && !name.matches("text|character.*")
                    ? TEXT
                    : Types.ListType.ofOptional(0, element);
        }
        // Iceberg has a time of day, but it ends before 24:00, and Spark cannot read a table that has one.
        return switch (ColumnReader.baseName(type)) {
            case "boolean" -> Types.BooleanType.get();
            case "smallint", "integer" -> Types.IntegerType.get();
            case "bigint" -> Types.LongType.get();
            case "real" -> Types.FloatType.get();
            case "double precision" -> Types.DoubleType.get();
            case "numeric" -> decimal(DECIMAL.matcher(type));
            case "date" -> Types.DateType.get();
            case "timestamp without time zone" -> Types.TimestampType.withoutZone();
            case "timestamp with time zone" -> Types.TimestampType.withZone();
            case "uuid" -> Types.UUIDType.get();
            case "bytea" -> Types.BinaryType.get();
            default -> TEXT;
        };
    }

    private static Type decimal(Matcher type) {
        if (!type.matches()) {
            return TEXT;
        }
        int precision = Integer.parseInt(type.group(1));
        int scale = Integer.parseInt(type.group(2));
        return precision <= MOST_DIGITS && scale <= precision ? Types.DecimalType.of(precision, scale) : TEXT;
    }

    /** A PostgreSQL type for which {@link #of} gives this one. */
    static String nameOf(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN, DATE, UUID -> type.toString();
            case INTEGER -> "integer";
            case LONG -> "bigint";
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case DECIMAL -> type.toString().replace("decimal", "numeric").replace(" ", "");
            case TIMESTAMP ->
                type.equals(Types.TimestampType.withZone()) ? Columns.TIME : "timestamp without time zone";
            case BINARY -> "bytea";
            case LIST -> nameOf(type.asListType().elementType()) + "[]";
            default -> "text";
        };
    }

    static Type withIds(Type type, IntSupplier ids) {
        return type.isListType()
                ? Types.ListType.ofOptional(ids.getAsInt(), type.asListType().elementType())
                : type;
    }

    /** A type that holds the values of both, whichever came first. Types that have nothing in common meet in text. */
    static Type covering(Type has, Type wanted) {
        if (has.isListType() && wanted.isListType()) {
            Type one = has.asListType().elementType();
            Type other = wanted.asListType().elementType();
            Type element = covering(one, other);
            return element.equals(TEXT) && !one.equals(other)
                    ? TEXT
                    : Types.ListType.ofOptional(has.asListType().elementId(), element);
        }
        if (!has.isPrimitiveType() || !wanted.isPrimitiveType()) {
            return TEXT;
        }
        if (TypeUtil.isPromotionAllowed(wanted, has.asPrimitiveType())) {
            return has;
        }
        return TypeUtil.isPromotionAllowed(has, wanted.asPrimitiveType()) ? wanted : TEXT;
    }
}
