package io.lazaret.system.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.platform.pg.Database;
import io.lazaret.standalone.config.ConfigFile;
import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.CliResult;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.util.FileSystemUtils;

/** A start that cannot work ends in a few lines that name cause and remedy, and leaves nothing behind. */
class StartupTest {
    private final Path folder = Scratch.folder("startup");

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of(
                        "lazaret:\n  sources:\n    shop:\n      ulr: x",
                        "line 4: lazaret.sources.shop.ulr is not a setting. Known here: url,"),
                Arguments.of("lazaret:\n  datadirectory: x", "line 2: lazaret.datadirectory is not a setting"),
                Arguments.of("lazaret: {}\nsources:\n  shop: {url: x}", "line 2: sources is not a section"),
                Arguments.of("lazaret:\n  users:\n    ops: {password: hunter22\n  name: x", "line 4: this is not YAML"),
                Arguments.of("lazaret:\n  name: a\n  name: b", "line 3: lazaret.name is set twice"),
                Arguments.of(
                        "lazaret:\n  name: ${NO_SUCH_VARIABLE}",
                        "line 2: lazaret.name needs the variable NO_SUCH_VARIABLE"),
                Arguments.of(
                        "lazaret:\n  topics:\n    retention: hunter22",
                        "line 3: lazaret.topics.retention must be a duration"),
                Arguments.of("lazaret:\n  topics: hunter22", "line 2: lazaret.topics must be a section"),
                Arguments.of(
                        "lazaret:\n  targets:\n    dw: {url: 'postgres://u:hunter22@h/d'}",
                        "line 3: in lazaret.targets.dw: A target needs a url"),
                Arguments.of("lazaret:\n  streams:\n    Orders: {topic: t}", "'Orders' may hold only lower-case"),
                Arguments.of("lazaret:\n  sources:\n    shop:", "line 3: lazaret.sources.shop has no settings"),
                Arguments.of("lazaret:\n  users:\n    ops: {roles: [boss], password: hunter22}", "lazaret.users.ops"),
                Arguments.of("lazaret: &a\n  topics: *a", "nest too deeply"),
                Arguments.of("server.port: eighty", "line 1: server.port must be a whole number"),
                Arguments.of(
                        "spring:\n  kafka: hunter22",
                        "line 2: spring.kafka is set, but spring.kafka.bootstrap-servers has no value"),
                Arguments.of(
                        "spring:\n  kafka:\n    bootstrap-server: k:9092",
                        "line 3: spring.kafka.bootstrap-server is set, but"),
                Arguments.of(
                        "spring.datasource: hunter22",
                        "line 1: spring.datasource is set, but spring.datasource.url has no value"),
                Arguments.of("spring.datasource:\n  uri: hunter22", "line 2: spring.datasource.uri is set, but"),
                Arguments.of("spring.datasource.password: hunter22", "line 1: spring.datasource.password is set, but"),
                Arguments.of("just text", "line 1: the file must hold keys and values"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeInTheFileIsNamedWithItsLine(String yaml, String explanation) {
        assertThat(refusal(yaml, 2)).contains(explanation).doesNotContain("hunter22");
    }

    @ParameterizedTest
    @CsvSource({
        "server.port: 1, 1",
        "spring.kafka.consumer.max-poll-records: 9, 1",
        "spring.kafka.bootstrap-servers: kafka, 3",
        "lazaret.topics.partitions: 5, 5"
    })
    void topicsHavePartitionsForReplicasUnlessKafkaIsEmbedded(String yaml, int partitions) {
        var config = ConfigFile.load(Scratch.write(folder.resolve("lazaret.yaml"), yaml));

        assertThat(config.properties().topics().partitions()).isEqualTo(partitions);
    }

    @Test
    void namesAndValuesAreTakenLetterForLetter() {
        LazaretProperties read = ConfigFile.load(Scratch.write(folder.resolve("lazaret.yaml"), """
                x-login: &login {username: no, password: 0123}
                lazaret:
                  users:
                    ana.silva@example.com: {roles: [support]}
                  sources:
                    shop_eu: {<<: *login, url: "jdbc:postgresql:a"}
                    shopeu: {url: "jdbc:postgresql:b", password: "${NO_SUCH_VARIABLE:fallback}"}
                """))
                .properties();

        assertThat(read.users()).containsOnlyKeys("ana.silva@example.com");
        assertThat(read.sources().get("shop_eu").database()).isEqualTo(new Database("jdbc:postgresql:a", "no", "0123"));
        assertThat(read.sources().get("shopeu").database())
                .isEqualTo(new Database("jdbc:postgresql:b", null, "fallback"));
        assertThat(read.dataDir()).isEqualTo(folder.resolve("data"));
    }

    @Test
    void aBrokenContractStopsTheStart() {
        Scratch.write(folder.resolve("contracts/orders.yaml"), "stream: orders\nfields:\n  id: {requird: true}");

        assertThat(refusal(onAFreePort(""), 2)).contains("orders.yaml", "3", "requird");
    }

    @Test
    void aTakenPortStopsTheStart() throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThat(refusal("server.port: " + taken.getLocalPort(), 2))
                    .contains("port " + taken.getLocalPort(), "server.port");
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "user.name", matches = "root")
    void underRootAFolderThatPostgresqlCannotEnterStopsTheStart() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));

        assertThat(refusal(onAFreePort(""), 2)).contains("chmod o+x " + folder);
    }

    @Test
    void aKafkaOrStoreThatIsDownStopsTheStart() {
        String nowhere = Loopback.HOST + ":" + Loopback.freePort();

        assertThat(refusal(onAFreePort("spring.kafka.bootstrap-servers: " + nowhere), 3))
                .contains("Kafka does not answer at " + nowhere);
        assertThat(refusal(onAFreePort("spring.datasource.url: jdbc:postgresql://%s/store".formatted(nowhere)), 3))
                .contains("The store at", nowhere, "spring.datasource");
    }

    @Test
    void aWrongPasswordStopsTheStart() {
        String shop = "{url: '%s', username: lazaret, password: hunter22}"
                .formatted(TestPostgres.shared().database("shop").url());

        assertThat(refusal(onAFreePort("lazaret.sources.shop: " + shop), 2))
                .contains("shop", "password")
                .doesNotContain("hunter22");
        assertThat(refusal(onAFreePort("lazaret.targets.dw: " + shop), 2))
                .contains("dw", "password")
                .doesNotContain("hunter22");
    }

    @Test
    void aStoreIsNeverOpenedWithKeysOtherThanItsOwn() throws IOException {
        try (TestLazaret lazaret = TestLazaret.builder().only(Service.SINK).start()) {
            lazaret.stop();
            Path keys = lazaret.dataDir().resolve("keys");
            FileSystemUtils.deleteRecursively(keys);

            assertThatThrownBy(lazaret::start).hasMessageContaining("no new key was made");
            assertThat(keys).doesNotExist();

            var unused = new Keyring(keys);
            assertThatThrownBy(lazaret::start).hasMessageContaining("Restore the keys folder");
        }
    }

    private static String onAFreePort(String yaml) {
        return "server.port: " + Loopback.freePort() + "\n" + yaml;
    }

    private String refusal(String yaml, int exitCode) {
        Path file = Scratch.write(folder.resolve("lazaret.yaml"), yaml);
        CliResult result = CompletableFuture.supplyAsync(() -> CliResult.of("run", file.toString()))
                .orTimeout(30, TimeUnit.SECONDS)
                .join();
        assertThat(result.exitCode()).as(result.err()).isEqualTo(exitCode);
        assertThat(result.err()).doesNotContain("Exception", "\tat ");
        assertThat(result.err().lines()).hasSizeBetween(1, 6);
        assertThat(folder.resolve("data")).doesNotExist();
        return result.err();
    }
}
