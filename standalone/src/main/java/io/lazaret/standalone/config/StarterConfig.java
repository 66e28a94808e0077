package io.lazaret.standalone.config;

import static java.util.stream.Collectors.joining;

import io.lazaret.capture.catalog.Catalog;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.pg.Database;
import io.lazaret.platform.work.Failures;
import io.lazaret.standalone.embedded.Secrets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A first configuration for one source: its schemas, a warehouse, and fresh logins. Database passwords stay in variables. */
public record StarterConfig(Database source, @Nullable Database target) {
    private static final String TARGET_PASSWORD = "WAREHOUSE_PASSWORD";

    public List<String> variables() {
        return target == null ? List.of(sourcePassword()) : List.of(sourcePassword(), TARGET_PASSWORD);
    }

    public String text() {
        return """
                # docs/configuration.md lists every setting.
                server.port: 8080
                lazaret:
                  data-dir: ./data
                  contracts: ./contracts
                  users:
                    support: {roles: [support], password: "%s"}
                    approver: {roles: [approver], password: "%s"}
                    second_approver: {roles: [approver], password: "%s"}
                    admin: {roles: [admin], password: "%s"}
                    ops: {roles: [operator], password: "%s", tokens: ["%s"]}
                  sources:
                    %s:
                %s      tables: [%s]
                %s""".formatted(
                        Secrets.random(10),
                        Secrets.random(10),
                        Secrets.random(10),
                        Secrets.random(10),
                        Secrets.random(10),
                        Secrets.random(24),
                        sourceName(),
                        address(source, sourcePassword()),
                        globs().stream().map(StarterConfig::quoted).collect(joining(", ")),
                        targets());
    }

    private String targets() {
        Database warehouse =
                target == null ? new Database("jdbc:postgresql://localhost:5432/warehouse", "lazaret", null) : target;
        String entry = "  targets:\n    warehouse:\n" + address(warehouse, TARGET_PASSWORD);
        return target == null ? entry.replaceAll("(?m)^  ", "  # ") : entry;
    }

    private static String address(Database database, String passwordVariable) {
        return """
                url: %s
                username: %s
                password: ${%s}
                """.formatted(quoted(database.url()), quoted(String.valueOf(database.username())), passwordVariable)
                .indent(6);
    }

    private List<String> globs() {
        try (Connection connection = source.connect()) {
            List<String> globs = new Catalog(connection)
                    .tables(name -> true).stream()
                            .map(table -> new TableName(table.name().schema(), "*").id())
                            .distinct()
                            .sorted()
                            .toList();
            return globs.isEmpty() ? List.of("public.*") : globs;
        } catch (SQLException e) {
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE,
                    "SOURCE_UNREACHABLE",
                    "%s: %s\nNothing was written. Check the address, and give the password in PGPASSWORD."
                            .formatted(source, Failures.describe(e)),
                    e);
        }
    }

    private String sourceName() {
        String name = DatabaseUrls.databaseOf(source).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
        return name.matches("[a-z].{0,39}") && !name.startsWith("pg_") ? name : "source";
    }

    private String sourcePassword() {
        return sourceName().toUpperCase(Locale.ROOT) + "_PASSWORD";
    }

    /** A JSON string is a YAML string too. */
    private static String quoted(String text) {
        return JsonMapper.shared().writeValueAsString(text);
    }
}
