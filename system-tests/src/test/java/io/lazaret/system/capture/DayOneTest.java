package io.lazaret.system.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** From an address to a first run, as a user who is neither superuser nor the tables' owner. */
class DayOneTest {
    private final TestDatabase shop = TestPostgres.shared().database("shop");
    private final TestDatabase warehouse = TestPostgres.shared().database("dw");
    private final String user = Scratch.unique("reader");

    @Test
    void theSqlThatCheckPrintsMendsWhatItFindsAndTheDbasSlotAndPublicationAreUsed() {
        shop.sql("""
                create role %s login password 'secret';
                create table orders (id int primary key);
                create table private (id int primary key);
                alter table private enable row level security;
                insert into orders values (1);
                insert into private values (1);
                create publication by_dba for table orders""".formatted(user));
        try (var lazaret = TestLazaret.builder()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .build()) {
            String slot = lazaret.name() + "_by_dba";
            shop.sql("select pg_create_logical_replication_slot('%s', 'pgoutput')".formatted(slot));
            lazaret.settings("lazaret.sources.shop: {username: %s, password: secret, publication: by_dba, slot: %s}"
                    .formatted(user, slot));
            assertThatThrownBy(lazaret::start).hasMessageContaining("may not use replication");

            var causes = new StringBuilder();
            CliResult check = CliResult.of("check", lazaret.configFile().toString());
            for (int round = 0; round < 4 && check.exitCode() != 0; round++) {
                causes.append(check.out());
                Pattern.compile("(?m)^BLOCKER .*\n  (.*?;)( On RDS.*)?$")
                        .matcher(check.out())
                        .results()
                        .forEach(blocker -> shop.sql(blocker.group(1)));
                check = CliResult.of("check", lazaret.configFile().toString());
            }

            assertThat(causes)
                    .contains(
                            "leaves out some changes",
                            "may not read public.orders",
                            "row-level security",
                            "not in the publication");
            assertThat(check.out()).contains("Nothing blocks a run.");
            lazaret.start().awaitLive("shop");
            shop.sql("insert into orders values (2)");
            lazaret.awaitEqual("shop", warehouse);
            assertThat(shop.rows("select slot_name from pg_replication_slots where database = current_database()"))
                    .containsExactly(slot);

            lazaret.cli("source", "release-slot", "shop", "--reason", "the disk is full");
            lazaret.awaitStatus("shop", "HALTED");
            shop.sql("delete from orders where id = 1");
            lazaret.cli("sync", "shop", "--all");
            lazaret.awaitEqual("shop", warehouse);
        }
    }

    @Test
    void initWritesAConfigurationThatCheckAcceptsAndKeepsThePasswordOutOfIt() throws IOException {
        shop.sql("create schema sales; create table sales.orders (id int primary key)");
        Path file = Scratch.folder("init").resolve("lazaret.yaml");
        String password = shop.database().password();
        String url = "postgres://%s:%s@127.0.0.1:%d/%s"
                .formatted(shop.database().username(), password, shop.server().port(), shop.name());

        assertThat(CliResult.of("init", url, "--output", file.toString()).exitCode())
                .isZero();

        String written = Files.readString(file);
        assertThat(written).contains("\"sales.*\"").doesNotContain(password);
        assertThat(CliResult.of("init", url, "--output", file.toString()).err()).contains("left as it is");
        Files.writeString(file, written.replaceFirst("\\$\\{\\w+}", password));
        assertThat(CliResult.of("check", file.toString()).out()).contains("Nothing blocks a run.");
    }
}
