package io.lazaret.core.contract;

import java.util.Locale;

/** The type of a field in an event, with that of its column in the fact table. */
public enum FieldType {
    STRING("text"),
    INTEGER("bigint"),
    DECIMAL("numeric"),
    BOOLEAN("boolean"),
    DATE("date"),
    TIMESTAMP("timestamp with time zone"),
    OBJECT("jsonb"),
    LIST("jsonb"),
    /** Any JSON value, or whatever the column of a table holds. */
    ANY("jsonb");

    private final String columnType;

    FieldType(String columnType) {
        this.columnType = columnType;
    }

    public String columnType() {
        return columnType;
    }

    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }
}
