package io.lazaret.core.schema;

import io.lazaret.core.error.LazaretException;

/** A table as its source names it, case and punctuation intact. A stream is the table {@code events.<stream>}. */
public record TableName(String schema, String name) implements Comparable<TableName> {
    public static TableName ofStream(String stream) {
        return new TableName("events", stream);
    }

    /** Reads what {@link #id} wrote. */
    public static TableName parse(String id) {
        boolean quoted = id.startsWith("\"");
        int dot = quoted ? endOfQuotes(id) : id.indexOf('.');
        if (dot <= 0 || dot >= id.length() - 1 || id.charAt(dot) != '.') {
            throw LazaretException.invalid(
                    "BAD_TABLE_NAME", "'%s' is no table name. Write it as schema.table.".formatted(id));
        }
        String schema = quoted ? id.substring(1, dot - 1).replace("\"\"", "\"") : id.substring(0, dot);
        return new TableName(schema, id.substring(dot + 1));
    }

    private static int endOfQuotes(String id) {
        int end = id.indexOf('"', 1);
        while (end > 0 && id.startsWith("\"\"", end)) {
            end = id.indexOf('"', end + 2);
        }
        return end + 1;
    }

    /** {@code schema.table}. The first dot divides them, so only a schema that could be misread is quoted. */
    public String id() {
        boolean plain = schema.indexOf('.') < 0 && !schema.startsWith("\"");
        return (plain ? schema : '"' + schema.replace("\"", "\"\"") + '"') + "." + name;
    }

    @Override
    public int compareTo(TableName other) {
        return id().compareTo(other.id());
    }

    @Override
    public String toString() {
        return id();
    }
}
