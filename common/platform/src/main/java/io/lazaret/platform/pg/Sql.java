package io.lazaret.platform.pg;

import io.lazaret.core.schema.TableName;
import java.util.Collection;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts names and text into SQL where PostgreSQL takes no parameter. */
public final class Sql {
    private Sql() {}

    public static String name(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    public static String name(TableName table) {
        return name(table.schema()) + "." + name(table.name());
    }

    public static String names(Collection<String> identifiers) {
        return identifiers.stream().map(Sql::name).collect(Collectors.joining(", "));
    }

    /** Right for connections from {@link Database}, which pin {@code standard_conforming_strings}. */
    public static String literal(@Nullable String text) {
        return text == null ? "null" : "'" + text.replace("'", "''") + "'";
    }
}
