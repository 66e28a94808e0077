package io.lazaret.system.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import tools.jackson.databind.JsonNode;

/** Runs each SQL case in a schema of its own, twice: its rows exist before the first sync, and arrive after it. */
class ExactValuesTest {
    private static final String[] REFUSED = {"no_usable_key.deferred", "no_usable_key.keyless"};

    private record Case(String schema, String setup, String rows, String changes) {
        /** Each line's statements commit by themselves. */
        void run(TestDatabase database, String script) throws SQLException {
            try (Connection connection = database.connect();
                    Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                for (String line :
                        "set search_path = %s;\n%s".formatted(schema, script).split(";\n", 0)) {
                    statement.execute(line);
                }
            }
        }
    }

    @Test
    void everyCaseReadsTheSameInTheTargetBySyncAndByStream() throws IOException, SQLException {
        TestDatabase early = TestPostgres.shared().database("early");
        TestDatabase late = TestPostgres.shared().database("late");
        TestDatabase warehouse = TestPostgres.shared().database("dw");
        for (String setting : List.of(
                "bytea_output = escape",
                "intervalstyle = sql_standard",
                "datestyle = 'SQL, DMY'",
                "extra_float_digits = -3",
                "timezone = 'Asia/Kathmandu'")) {
            late.sql("alter database %s set %s".formatted(late.name(), setting));
        }
        List<Case> cases = cases();
        for (Case each : cases) {
            each.run(early, "create schema %s;\n%s%s".formatted(each.schema(), each.setup(), each.rows()));
            each.run(late, "create schema %s;\n%s".formatted(each.schema(), each.setup()));
        }
        try (var lazaret = TestLazaret.builder()
                .source("early", early)
                .source("late", late)
                .target("warehouse", warehouse)
                .settings("lazaret.sources: {early: {tables: ['*.*']}, late: {tables: ['*.*']}}")
                .start()) {
            for (String source : List.of("early", "late")) {
                JsonNode tables = lazaret.awaitLive(source).path("tables");
                assertThat(tables.valueStream()
                                .filter(table -> table.path("status").asString().equals("REFUSED"))
                                .map(table -> table.path("name").asString()))
                        .containsExactly(REFUSED);
                assertThat(tables.valueStream()
                                .flatMap(table -> table.path("left_out").valueStream())
                                .map(JsonNode::asString))
                        .containsExactly("area");
            }
            lazaret.awaitEqual("early", warehouse, REFUSED);

            for (Case each : cases) {
                each.run(early, each.changes());
                each.run(late, each.rows());
                each.run(late, each.changes());
            }

            lazaret.awaitEqual("early", warehouse, REFUSED);
            lazaret.awaitEqual("late", warehouse, REFUSED);
            assertThat(lazaret.as("support").get("/quarantine").path("total").asInt())
                    .isZero();
        }
    }

    private static List<Case> cases() throws IOException {
        var cases = new ArrayList<Case>();
        for (Resource file : new PathMatchingResourcePatternResolver().getResources("classpath:cases/*/*.sql")) {
            String[] parts = file.getContentAsString(UTF_8).split("(?m)^-- (rows|changes)\n", -1);
            cases.add(new Case(file.getFilename().replace(".sql", ""), parts[0], parts[1], parts[2]));
        }
        return cases;
    }
}
