package io.lazaret.core.event;

import io.lazaret.core.schema.Column;

/** Rows whose leading key column lies between two values, both included. Text is ordered by its bytes. */
public record KeyRange(String column, String from, String to) {

    /** Whether a source and its targets are sure to order the column's values alike. */
    public static boolean suits(Column column) {
        return isText(column) || column.type().matches("(smallint|integer|bigint|numeric|uuid|date|timestamp)[^\\[]*");
    }

    /** Not for the types that a target only keeps as text, whose cast at the source may give other text. */
    public static boolean isText(Column column) {
        return column.type().equals(column.sourceType()) && column.type().matches("(text|character varying)[^\\[]*");
    }
}
