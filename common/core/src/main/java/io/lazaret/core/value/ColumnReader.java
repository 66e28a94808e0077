package io.lazaret.core.value;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Turns PostgreSQL's text for one type into one of the {@link Values}. A type that rules do not know stays text. */
public interface ColumnReader {
    @Nullable
    Object read(String text);

    /** Takes the type as {@code format_type} spells it, and the zone of timestamps that have none. */
    static ColumnReader of(String type, ZoneId zone) {
        if (type.endsWith("[]")) {
            ColumnReader element = of(type.substring(0, type.length() - 2), zone);
            return text -> ArrayText.read(text, element);
        }
        return switch (baseName(type)) {
            case "smallint", "integer", "bigint", "oid" -> Numbers::parse;
            case "numeric", "real", "double precision" -> orNonFinite(Numbers::parse);
            case "boolean" -> Booleans::parse;
            case "date" -> orNonFinite(Times::postgresDate);
            case "timestamp with time zone", "timestamp without time zone" ->
                orNonFinite(text -> Times.postgresTimestamp(text, zone));
            case "json", "jsonb" -> JsonValues::parse;
            case "character", "bpchar" -> ColumnReader::withoutPadding;
            default -> text -> text;
        };
    }

    /** The type without its length or precision. */
    static String baseName(String type) {
        return type.replaceAll("\\([^)]*\\)", "");
    }

    private static ColumnReader orNonFinite(ColumnReader finite) {
        return text -> {
            NonFinite special = text.endsWith("y") || text.endsWith("N") ? NonFinite.of(text) : null;
            return special != null ? special : finite.read(text);
        };
    }

    private static String withoutPadding(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }
}
