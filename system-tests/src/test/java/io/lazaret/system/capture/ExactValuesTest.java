package io.lazaret.system.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.system.kit.SqlCase;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Runs each SQL case in a schema of its own, twice: its rows exist before the first sync, and arrive after it. */
class ExactValuesTest {
    private static final String[] REFUSED = {"no_usable_key.deferred", "no_usable_key.keyless"};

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
        List<SqlCase> cases = SqlCase.in("cases/*/*.sql");
        for (SqlCase each : cases) {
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

            for (SqlCase each : cases) {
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
}
