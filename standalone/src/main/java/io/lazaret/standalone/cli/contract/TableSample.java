package io.lazaret.standalone.cli.contract;

import static java.util.stream.Collectors.joining;

import io.lazaret.core.draft.Draft;
import io.lazaret.core.draft.Suggestion;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.rules.Typing;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.SourceProperties;
import io.lazaret.platform.pg.Sql;
import io.lazaret.platform.work.Failures;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Drafts a contract from the columns of a table and some of its rows. It only reads. */
final class TableSample {
    private static final int FETCH_SIZE = 500;

    /** No format that a draft can name is longer, so no more of a value is fetched. */
    private static final int CHARACTERS_READ = 300;

    private static final String COLUMNS = """
            select attname, format_type(atttypid, atttypmod), format_type(coalesce(nullif(typbasetype, 0), atttypid), null), not attnotnull
            from pg_attribute join pg_type t on t.oid = atttypid
            where attrelid = to_regclass(?) and attnum > 0 and not attisdropped and attgenerated = '' order by attnum""";

    private TableSample() {}

    static Draft draft(LazaretProperties properties, String fullName, int rows) {
        String[] parts = fullName.split("\\.", 2);
        if (parts.length < 2) {
            throw LazaretException.invalid("BAD_TABLE_NAME", "Write the table as source.schema.table.");
        }
        SourceProperties source = properties.source(parts[0]);
        TableName table = TableName.parse(parts[1]);
        try (Connection connection = source.database().connect()) {
            connection.setAutoCommit(false);
            connection.setReadOnly(true);
            List<Column> columns = Sql.query(
                            connection,
                            COLUMNS,
                            row -> new Column(row.getString(1), row.getString(2), row.getString(3), row.getBoolean(4)),
                            Sql.name(table))
                    .stream()
                    .filter(column -> !source.optionsOf(table).excludeColumns().contains(column.name()))
                    .toList();
            if (columns.isEmpty()) {
                throw LazaretException.notFound(
                        "UNKNOWN_TABLE",
                        "Source %s has no table %s. Mind the case of its name.".formatted(parts[0], table));
            }
            return sample(connection, table, columns, rows).forTable(fullName, columns);
        } catch (SQLException e) {
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE,
                    "SOURCE_UNAVAILABLE",
                    "%s cannot be read: %s. 'lazaret check' says what to mend."
                            .formatted(fullName, Failures.describe(e)),
                    e);
        }
    }

    private static Suggestion sample(Connection connection, TableName table, List<Column> columns, int limit)
            throws SQLException {
        var suggestion = new Suggestion(Typing.TEXT);
        String values = columns.stream()
                .map(column -> "left(%s::text, %d)".formatted(Sql.name(column.name()), CHARACTERS_READ))
                .collect(joining(", "));
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(FETCH_SIZE);
            ResultSet rows =
                    statement.executeQuery("select %s from %s limit %s".formatted(values, Sql.name(table), limit));
            while (rows.next()) {
                ObjectNode row = JsonNodeFactory.instance.objectNode();
                for (int i = 0; i < columns.size(); i++) {
                    row.put(columns.get(i).name(), rows.getString(i + 1));
                }
                suggestion.see(row);
            }
        }
        return suggestion;
    }
}
