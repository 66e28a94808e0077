package io.lazaret.system.lake;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.core.schema.TableName;
import io.lazaret.platform.pg.Database;
import io.lazaret.platform.pg.Sql;
import io.lazaret.platform.work.Worker;
import io.lazaret.system.kit.Bank;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.Foreign;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.SqlCase;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLake;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Spark reads a lake, and the source itself compares what Spark has read with its tables. */
@Tag("spark")
class SparkTest {
    private static final Set<String> REFUSED = Set.of("no_usable_key.deferred", "no_usable_key.keyless");
    private static final int KILLS = 3;

    private final TestDatabase shop = TestPostgres.shared().database("shop");
    private final Path folder = Scratch.folder("lake");

    @Test
    void theValueCasesAndABankReadTheSameAfterKills() throws IOException, SQLException {
        List<SqlCase> cases = SqlCase.in("cases/values/*.sql");
        for (SqlCase each : cases) {
            each.run(shop, "create schema %s;\n%s%s".formatted(each.schema(), each.setup(), each.rows()));
        }
        shop.sql(Bank.TABLES + "; create table done (id int primary key)");
        try (TestLazaret lazaret = TestLazaret.builder()
                .source("shop", shop)
                .settings("lazaret.sources.shop.tables: ['*.*']")
                .settings("lazaret.targets.lake.iceberg: {warehouse: '%s', commit-interval: 500ms}".formatted(folder))
                .build()) {
            Child process = lazaret.startProcess();
            lazaret.awaitLive("shop");
            try (var lake = TestLake.in(lazaret.store().database(), folder)) {
                Worker teller = Bank.teller(shop, 1);
                for (SqlCase each : cases) {
                    each.run(shop, each.changes());
                }
                for (int i = 0; i < KILLS; i++) {
                    awaitCommits(lake, 5);
                    process.kill();
                    process = lazaret.startProcess();
                }
                awaitCommits(lake, 5);
                teller.close();
                // A turn publishes one table after another, so only the next turn shows that it has ended.
                for (int last : List.of(24, 48)) {
                    shop.sql("insert into done select generate_series(%d, %d)".formatted(last - 23, last));
                    await().until(() -> lake.rows("shop_public.done", "id").size() == last);
                }
            }
            lazaret.stop();
            compare(lazaret, readBySpark(lazaret.store().database()));
        }
    }

    private static void awaitCommits(TestLake lake, int count) {
        int wanted = lake.table("shop_public.checking").history().size() + count;
        await().atMost(Duration.ofMinutes(2))
                .until(() -> lake.table("shop_public.checking").history().size() >= wanted);
    }

    private Map<TableName, List<JsonNode>> readBySpark(Database store) throws IOException {
        Path dump = Scratch.folder("spark").resolve("rows.jsonl");
        var spark = new Child(Child.with(
                Child.java(
                        Foreign.classPath(Path.of("spark/pom.xml")),
                        "spark/Dump.java",
                        "-Xmx3g",
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED"),
                store.url(),
                store.username(),
                store.password(),
                folder.toString(),
                dump.toString()));
        assertThat(spark.awaitExit()).as(spark::output).isZero();
        try (Stream<String> lines = Files.lines(dump)) {
            return lines.map(JsonMapper.shared()::readTree)
                    .collect(groupingBy(
                            line -> new TableName(
                                    line.at("/table/0").asString(),
                                    line.at("/table/1").asString()),
                            mapping(line -> line.path("row"), toList())));
        }
    }

    /** A row that Iceberg cannot hold is not there, or is stale, and has a hold instead. */
    private void compare(TestLazaret lazaret, Map<TableName, List<JsonNode>> lake) {
        List<JsonNode> holds = lake.getOrDefault(new TableName("lazaret", "holds_shop"), List.of());
        assertThat(holds.stream().map(hold -> hold.path("table_id").asString().split("[.]", 2)[0]))
                .containsOnly("arrays_and_own_types", "numbers", "times");
        shop.tables().forEach((table, columns) -> {
            if (REFUSED.contains(table.id())) {
                return;
            }
            Set<String> held = holds.stream()
                    .filter(hold -> hold.path("table_id").asString().equals(table.id()))
                    .map(hold -> hold.path("key_id").asString())
                    .collect(toSet());
            List<JsonNode> rows =
                    lake.getOrDefault(lazaret.properties().nameInTargets("shop", table), List.of()).stream()
                            .filter(row -> !held.contains(row.path("_lz_key").asString()))
                            .toList();
            String source = "select row(%s)::text from %s".formatted(columns, Sql.name(table));
            String read = "select row(%s)::text from json_array_elements(%s) r"
                    .formatted(castsOf(table), Sql.literal(JsonMapper.shared().writeValueAsString(rows)));
            assertThat(shop.rows("select left(x, 300) from (%s except all %s) t (x)".formatted(read, source)))
                    .as("rows of %s that only Spark has", table)
                    .isEmpty();
            assertThat(shop.value("select count(*) from " + Sql.name(table)))
                    .as("the rows of %s", table)
                    .isEqualTo(Integer.toString(rows.size() + held.size()));
        });
    }

    private String castsOf(TableName table) {
        return shop.value("""
                select string_agg(format('(r ->> %%L)::%%s', attname, format_type(atttypid, atttypmod)), ', ' order by attnum)
                from pg_attribute where attrelid = %s::regclass and attnum > 0 and not attisdropped and attgenerated = ''""".formatted(Sql.literal(Sql.name(table))));
    }
}
