package io.lazaret.system.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.SqlCase;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLake;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import io.lazaret.system.lake.Reconcile;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Every row of the manual's compatibility table, each in a schema of its own. */
class CompatibilityTest {
    private static final String SHAPES = """
            select substr(nspname, 6), string_agg(relname || '(' || (
                     select string_agg(attname || ' ' || format_type(atttypid, atttypmod), ', ' order by attnum) from pg_attribute
                     where attrelid = c.oid and attnum > 0 and not attisdropped and attname !~ '^_lz_') || ')', ' ' order by relname)
            from pg_class c join pg_namespace n on n.oid = relnamespace where nspname ~ '^shop_' and relkind = 'r' group by 1""";
    private static final String FIRST_ROW = "_lz_version from %s where n = 1";

    private final TestDatabase shop = TestPostgres.shared().database("shop");
    private final TestDatabase warehouse = TestPostgres.shared().database("dw");
    private final TestLazaret.Builder setup = TestLazaret.builder();

    /** The catalog is then ahead of the whole log. */
    @Test
    void withCaptureStoppedDuringTheChanges() throws IOException, SQLException {
        routineChangesPassAndTheOthersWaitForTheirDecision(true, lazaret -> {});
    }

    @Test
    @Tag("slow")
    void withCaptureRunningAndALakeBesideTheWarehouse() throws IOException, SQLException {
        Path folder = Scratch.folder("lake");
        setup.settings("lazaret.targets.lake.iceberg: {warehouse: '%s', commit-interval: 1s}".formatted(folder));
        routineChangesPassAndTheOthersWaitForTheirDecision(false, lazaret -> assertLakeFollows(lazaret, folder));
    }

    private void assertLakeFollows(TestLazaret lazaret, Path folder) {
        JsonNode report = Reconcile.of(lazaret);
        assertThat(report.path("unexplained_count").asInt(-1)).as("%s", report).isZero();
        try (var lake = TestLake.in(lazaret.store().database(), folder)) {
            for (Story story : Story.ALL) {
                String schema = "shop_" + story.name();
                assertThat(lake.catalog().listTables(Namespace.of(schema)).stream()
                                .flatMap(table -> lake.table(table.toString()).schema().columns().stream()
                                        .map(column -> table.name() + "." + column.name())))
                        .as(schema)
                        .containsExactlyInAnyOrderElementsOf(warehouse.rows("""
                                select table_name || '.' || column_name from information_schema.columns
                                where table_schema = '%1$s' and column_name <> '_lz_key'
                                union select table_name || '._lz_key' from information_schema.tables where table_schema = '%1$s'""".formatted(schema)));
            }
            assertThat(lake.rows("shop_kept_as_null.t", "a")).containsOnly("null");
            assertThat(lake.table("shop_different.t").schema().findType("z")).isEqualTo(Types.DateType.get());
            assertThat(lake.rows("lazaret.holds_shop", "table_id")).isEmpty();
        }
    }

    private void routineChangesPassAndTheOthersWaitForTheirDecision(boolean lagging, Consumer<TestLazaret> atLast)
            throws IOException, SQLException {
        List<SqlCase> cases = Stream.concat(
                        SqlCase.in("cases/ddl/*.sql").stream(),
                        Story.ALL.stream().map(Story::sql))
                .toList();
        for (SqlCase each : cases) {
            each.run(shop, "create schema %s;\n%s%s".formatted(each.schema(), each.setup(), each.rows()));
        }
        try (var lazaret = setup.source("shop", shop)
                        .target("warehouse", warehouse)
                        .settings("lazaret.sources.shop.tables: ['*.*']")
                        .only(Service.VALIDATION, Service.SINK, Service.REPLAY, Service.API)
                        .start();
                var capture = lazaret.replica(Service.CAPTURE)) {
            lazaret.awaitLive("shop");
            List<Story> inPlace =
                    Story.ALL.stream().filter(story -> !story.reloads()).toList();
            Map<String, String> shapes = shapes();
            List<String> untouched = select(inPlace, FIRST_ROW);

            if (lagging) {
                capture.stop();
            }
            for (SqlCase each : cases) {
                each.run(shop, each.changes());
            }
            if (lagging) {
                capture.start();
            }

            await().untilAsserted(() -> assertThat(
                            lazaret.store().rows("select before_table from schema_change where status = 'PENDING'"))
                    .containsExactlyInAnyOrderElementsOf(Story.ALL.stream()
                            .flatMap(story -> story.decisions().stream().map(decision -> story.name() + ".t"))
                            .toList()));
            lazaret.awaitLive("shop");
            lazaret.awaitEqual(
                    "shop",
                    warehouse,
                    Story.ALL.stream()
                            .flatMap(story -> Stream.of(story.name() + ".t", story.name() + ".u"))
                            .toArray(String[]::new));
            assertThat(shapes()).as("the tables before any approval").isEqualTo(shapes);
            assertThat(select(Story.ALL, "n from %s where n in (40, 100)"))
                    .as("rows from after the change")
                    .isEmpty();

            Story.ALL.forEach(story -> decide(lazaret, story));
            lazaret.store()
                    .awaitValue(
                            "select string_agg(before_table || ' ' || status, ', ') from schema_change where status <> 'DONE'",
                            null);
            lazaret.awaitLive("shop");
            lazaret.awaitEqual("shop", warehouse);

            Map<String, String> outcomes = shapes();
            Story.ALL.forEach(story ->
                    assertThat(outcomes.get(story.name())).as(story.name()).isEqualTo(story.outcome()));
            assertThat(select(inPlace, FIRST_ROW))
                    .as("rows that are not read again")
                    .isEqualTo(untouched);
            assertThat(warehouse.value("select count(a) from shop_kept_as_null.t"))
                    .isEqualTo("0");
            assertThat(warehouse.value("select count(*), max(n) from shop_table_kept.t"))
                    .isEqualTo("8|20");
            assertThat(warehouse.value("select count(*), max(n) from shop_full_table_kept.t"))
                    .isEqualTo("8|60");
            await().untilAsserted(() -> assertThat(
                            lazaret.as("support").get("/groups").path("items"))
                    .isEmpty());
            assertThat(warehouse.rows("select schema_name from lazaret.holds")).isEmpty();
            assertThat(lazaret.as("support").get("/alerts").toString())
                    .doesNotContain("SCHEMA_CHANGED", "TARGET_ALTERED");
            assertThat(lazaret.store().rows("select distinct reason_codes from held_group"))
                    .containsExactly("{SCHEMA_CHANGED}");
            atLast.accept(lazaret);
        }
    }

    /** The later of two changes is approved first, and must wait its turn. */
    private static void decide(TestLazaret lazaret, Story story) {
        List<String> ids = lazaret.store()
                .rows("select id from schema_change where before_table = '%s.t' order by id".formatted(story.name()));
        for (int i = ids.size() - 1; i >= 0; i--) {
            String command = "schema approve %s %s --reason agreed"
                    .formatted(ids.get(i), story.decisions().get(i));
            CliResult result = lazaret.cliAs("approver", command.split(" ", 0));
            assertThat(result.exitCode())
                    .as("%s: %s", story.name(), result.err())
                    .isZero();
        }
    }

    /** By story. */
    private Map<String, String> shapes() {
        return warehouse.rows(SHAPES).stream()
                .map(row -> row.split("\\|", 2))
                .filter(row -> Story.ALL.stream().anyMatch(story -> story.name().equals(row[0])))
                .collect(Collectors.toMap(row -> row[0], row -> row[1]));
    }

    private List<String> select(List<Story> stories, String query) {
        return warehouse.rows(stories.stream()
                .map(story -> "select '%s', %s".formatted(story.name(), query.formatted("shop_" + story.name() + ".t")))
                .collect(Collectors.joining(" union all ", "", " order by 1")));
    }
}
