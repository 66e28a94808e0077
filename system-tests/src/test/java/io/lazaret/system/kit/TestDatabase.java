package io.lazaret.system.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.core.schema.TableName;
import io.lazaret.platform.pg.Database;
import java.io.IOException;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.postgresql.PGConnection;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One database, as its superuser sees it. Values read as PostgreSQL's text. */
public record TestDatabase(TestPostgres server, String name, Database database) {
    public String url() {
        return database.url();
    }

    public Connection connect() throws SQLException {
        var options = new Properties();
        options.setProperty("preferQueryMode", "extendedForPrepared");
        options.setProperty("ApplicationName", "test");
        Connection connection = database.connect(options);
        try (Statement statement = connection.createStatement()) {
            statement.execute("reset search_path");
        }
        return connection;
    }

    /** Runs a script, as one transaction unless it says otherwise. */
    public void sql(String script) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(script);
        } catch (SQLException e) {
            throw new AssertionError(name + ": " + e.getMessage(), e);
        }
    }

    /** The first row, or null if there is none or it is a lone NULL. */
    public String value(String query) {
        List<String> rows = rows(query);
        return rows.isEmpty() ? null : rows.get(0);
    }

    /** Each row with its columns joined by {@code |}. */
    public List<String> rows(String query) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                String row = result.getString(1);
                for (int column = 2; column <= result.getMetaData().getColumnCount(); column++) {
                    row += "|" + result.getString(column);
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new AssertionError(name + ": " + e.getMessage(), e);
        }
    }

    /** Also waits for the query's tables to exist. */
    public void awaitValue(String query, String expected) {
        await().untilAsserted(() -> assertThat(value(query)).as(query).isEqualTo(expected));
    }

    /** The entry for a source or target, as YAML. */
    public String yaml() {
        return "{url: '%s', username: %s, password: '%s'}".formatted(url(), database.username(), database.password());
    }

    /** The application's tables, each with its ordinary columns as a quoted list. */
    public Map<TableName, String> tables() {
        Map<TableName, String> tables = new LinkedHashMap<>();
        for (String row : rows("""
                select json_build_array(nspname, relname, string_agg(quote_ident(attname), ', ' order by attnum))
                from pg_class c join pg_namespace n on n.oid = relnamespace join pg_attribute on attrelid = c.oid
                where relkind in ('r', 'p') and not relispartition and attnum > 0 and not attisdropped
                  and attgenerated = '' and nspname !~ '^(pg_|information_schema$|_?lazaret)'
                group by nspname, relname""")) {
            JsonNode parts = JsonMapper.shared().readTree(row);
            tables.put(
                    new TableName(parts.get(0).asString(), parts.get(1).asString()),
                    parts.get(2).asString());
        }
        return tables;
    }

    /** The rows of a table as sorted lines of COPY text. */
    List<String> text(TableName table, String columns) {
        try (Connection connection = connect()) {
            PGConnection postgres = connection.unwrap(PGConnection.class);
            var text = new StringWriter();
            postgres.getCopyAPI()
                    .copyOut(
                            "copy (select %s from %s.%s) to stdout"
                                    .formatted(
                                            columns,
                                            postgres.escapeIdentifier(table.schema()),
                                            postgres.escapeIdentifier(table.name())),
                            text);
            return text.toString().lines().sorted().toList();
        } catch (SQLException | IOException e) {
            throw new AssertionError(name + ": " + e.getMessage(), e);
        }
    }
}
