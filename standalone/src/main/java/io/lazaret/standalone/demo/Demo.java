package io.lazaret.standalone.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lazaret.platform.disk.Disk;
import io.lazaret.platform.work.Worker;
import io.lazaret.standalone.config.ConfigFile;
import io.lazaret.standalone.embedded.EmbeddedKafka;
import io.lazaret.standalone.embedded.EmbeddedPostgres;
import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.standalone.embedded.PostgresPrograms;
import io.lazaret.standalone.embedded.Secrets;
import io.lazaret.standalone.run.LazaretServer;
import io.lazaret.standalone.run.Resources;
import io.lazaret.standalone.run.Service;
import io.lazaret.standalone.run.Starting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.json.JsonMapper;

/** A generated shop, its warehouse and a Lazaret between them, in a temporary folder that goes when the demo ends. */
public final class Demo {
    private static final Map<String, String> SERVER = Map.of("wal_level", "logical", "jit", "off", "fsync", "off");
    private static final List<String> CONTRACTS = List.of("customers", "orders", "order_items", "checkouts");
    private static final List<String> USERS = List.of("support", "approver", "second", "ops", "admin");

    private final Map<String, String> passwords = new LinkedHashMap<>();
    private final String token = Secrets.random(20);
    private final Path folder;
    private final EmbeddedPostgres postgres;
    private final String url;

    public Demo(int port, Resources running) throws IOException, SQLException {
        folder = temporaryFolder(running);
        USERS.forEach(user -> passwords.put(user, Secrets.random(6)));
        var broker = new EmbeddedKafka(folder.resolve("kafka"));
        Starting<EmbeddedKafka> kafka = running.add(Starting.inBackground("kafka", broker::start));
        postgres = running.add(
                new EmbeddedPostgres(PostgresPrograms.unpackInto(folder), folder.resolve("postgresql"), SERVER)
                        .start());
        for (String database : List.of("shop", "warehouse", "store")) {
            execute("postgres", "create database " + database);
        }
        execute("shop", "reset search_path; " + resource("shop.sql"));
        var checkouts = running.add(new Checkouts(kafka.await()));
        ConfigFile config = ConfigFile.load(writeConfiguration(port, broker));
        url = running.add(LazaretServer.start(config, Service.all())).url();
        running.add(Worker.start("The demo's traffic", new Traffic(postgres.database("shop"), checkouts)));
    }

    private static Path temporaryFolder(Resources running) throws IOException {
        Path folder = Files.createTempDirectory("lazaret-demo-");
        running.<AutoCloseable>add(() -> FileSystemUtils.deleteRecursively(folder));
        // PostgreSQL may run as another user, who must pass through.
        return Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
    }

    private void execute(String database, String script) throws SQLException {
        try (Connection connection = postgres.database(database).connect();
                Statement statement = connection.createStatement()) {
            statement.execute(script);
        }
    }

    private Path writeConfiguration(int port, EmbeddedKafka kafka) throws IOException {
        Path contracts = Files.createDirectory(folder.resolve("contracts"));
        for (String contract : CONTRACTS) {
            Files.writeString(contracts.resolve(contract + ".yaml"), resource(contract + ".yaml"));
        }
        var values = new HashMap<>(passwords);
        values.putAll(Map.of(
                "port",
                Integer.toString(port),
                "kafka",
                kafka.address(),
                "kafka-login",
                JsonMapper.shared().writeValueAsString(kafka.login()),
                "token",
                token,
                "postgresql",
                postgres.database("").url(),
                "postgresql-password",
                databasePassword()));
        Path file = Disk.createPrivateFile(folder.resolve("lazaret.yaml"));
        return Files.writeString(
                file,
                Pattern.compile("<([a-z-]+)>")
                        .matcher(resource("lazaret.yaml"))
                        .replaceAll(blank -> Matcher.quoteReplacement(requireNonNull(values.get(blank.group(1))))));
    }

    private static String resource(String name) throws IOException {
        return new ClassPathResource("demo/" + name).getContentAsString(UTF_8);
    }

    private String databasePassword() {
        return requireNonNull(postgres.database("warehouse").password());
    }

    /** Where to go and what to type. */
    public String guide() {
        String server = "postgresql://%s:%s@%s:%d"
                .formatted(EmbeddedPostgres.USER, databasePassword(), Loopback.HOST, postgres.port());
        return """

                The demo shop is open. About one row in 500 is bad, and waits for you at

                  %s

                  user      password      may
                  approver  %s  propose a repair
                  second    %s  approve it
                  support   %s  browse, with values masked
                  ops       %s  run sources, syncs and gates
                  admin     %s  manage contracts

                The warehouse (tables shop_public.* and events.checkouts), and the shop itself:

                  psql %s/warehouse -c 'select count(*) from shop_public.orders'
                  psql %s/shop

                The API and the other commands, as ops:

                  export LAZARET_URL=%s LAZARET_TOKEN=%s
                  ./lazaret status

                Edit the contracts in %s while it runs.
                Ctrl-C stops everything and removes that folder.
                """.formatted(
                        url,
                        passwords.get("approver"),
                        passwords.get("second"),
                        passwords.get("support"),
                        passwords.get("ops"),
                        passwords.get("admin"),
                        server,
                        server,
                        url,
                        token,
                        folder.resolve("contracts"));
    }
}
