package io.lazaret.system.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lazaret.platform.pg.Database;
import io.lazaret.standalone.embedded.EmbeddedPostgres;
import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.Test;

/** A Lazaret that brings its own Kafka and store keeps both through a kill, and leaves neither running after a stop. */
class EmbeddedServersTest {
    @Test
    void nothingIsLostToAKill() throws Exception {
        TestDatabase shop = TestPostgres.shared().database("shop");
        TestDatabase warehouse = TestPostgres.shared().database("warehouse");
        shop.sql(
                "create table orders (id int primary key, currency text); insert into orders values (1, 'EUR'), (2, 'EURO')");
        try (TestLazaret lazaret = TestLazaret.embedded()
                .source("shop", shop)
                .target("warehouse", warehouse)
                .contract("orders", "table: shop.public.orders\nfields: {currency: {format: currency}}")
                .build()) {
            Path store = lazaret.dataDir().resolve("store");
            Child first = lazaret.startProcess();
            lazaret.awaitLive("shop");

            requireLogin(lazaret.dataDir().resolve("kafka"));

            CliResult second = CliResult.of("run", onAnotherPort(lazaret).toString());
            assertThat(second.err()).contains("Another Lazaret is running on " + lazaret.dataDir());

            shop.sql("insert into orders select g, 'USD' from generate_series(3, 5000) g");
            first.kill();
            assertThat(TestPostgres.postmasterOf(store))
                    .as("the store that the kill left running")
                    .isPresent();
            shop.sql("delete from orders where id = 1");
            Child again = lazaret.startProcess();

            warehouse.awaitValue("select count(*), min(id) from shop_public.orders", "4998|3");
            lazaret.awaitLive("shop");
            assertThat(lazaret.as("support")
                            .get("/quarantine?status=QUARANTINED")
                            .path("total")
                            .asInt())
                    .isEqualTo(1);

            ProcessHandle adopted = TestPostgres.postmasterOf(store).orElseThrow();
            adopted.destroyForcibly();
            await().until(() -> TestPostgres.postmasterOf(store)
                    .filter(server -> server.pid() != adopted.pid())
                    .isPresent());
            shop.sql("delete from orders where id = 3");
            warehouse.awaitValue("select min(id) from shop_public.orders", "4");

            lazaret.stop();
            assertThat(TestPostgres.postmasterOf(store)).isEmpty();
            assertThat(first.output() + again.output()).doesNotContain("\tat ");
        }
    }

    @Test
    void aStoreThatCrashedRecoversEvenIfAnotherServerHasItsPort() throws Exception {
        try (TestPostgres server = TestPostgres.start(Map.of())) {
            server.existing("postgres").sql("create table kept as select 42 as answer");
            int port = server.port();
            ProcessHandle postmaster = server.postmaster();
            List<ProcessHandle> processes =
                    Stream.concat(Stream.of(postmaster), postmaster.children()).toList();
            processes.forEach(ProcessHandle::destroyForcibly);
            await().until(() -> processes.stream().noneMatch(ProcessHandle::isAlive));

            try (var stranger = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                var hangingUp = CompletableFuture.runAsync(() -> hangUpOnEveryone(stranger));
                server.start();
                assertThat(hangingUp).isNotDone();
            }

            assertThat(server.port()).isNotEqualTo(port);
            assertThat(server.existing("postgres").value("select answer, current_setting('data_checksums') from kept"))
                    .isEqualTo("42|on");
            assertThatThrownBy(() ->
                            new Database(server.existing("postgres").url(), EmbeddedPostgres.USER, "wrong").connect())
                    .hasMessageContaining("password authentication failed");
        }
    }

    private static void requireLogin(Path kafka) throws Exception {
        Path password = kafka.resolve("password");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(password)))
                .isEqualTo("rw-------");
        String address =
                Loopback.HOST + ":" + Files.readString(kafka.resolve("port")).strip();
        assertThat(topicsAt(address, Files.readString(password))).anyMatch(topic -> topic.endsWith(".raw.shop"));
        assertThatThrownBy(() -> topicsAt(address, "wrong")).hasCauseInstanceOf(SaslAuthenticationException.class);
    }

    private static Set<String> topicsAt(String address, String password) throws Exception {
        String login =
                "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"lazaret\" password=\"%s\";"
                        .formatted(password);
        try (Admin admin = Admin.create(Map.of(
                "bootstrap.servers",
                address,
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                login))) {
            return admin.listTopics().names().get();
        }
    }

    private static void hangUpOnEveryone(ServerSocket socket) {
        try {
            while (true) {
                socket.accept().close();
            }
        } catch (IOException closed) {
            // The test is done with it.
        }
    }

    private static Path onAnotherPort(TestLazaret lazaret) {
        return Scratch.write(lazaret.configFile().resolveSibling("second.yaml"), "server.port: " + Loopback.freePort());
    }
}
