package io.lazaret.system.desk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.standalone.run.Service;
import io.lazaret.system.kit.RestClient;
import io.lazaret.system.kit.TestLazaret;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tokens and keys change without downtime. */
class SecretRotationTest {
    @AutoClose
    static VaultDesk desk;

    @BeforeAll
    static void start() {
        desk = new VaultDesk();
    }

    @Test
    void tokensAreRevokedAndKeysRotatedWhileAnotherProcessRuns() {
        long before = desk.hold("k1", "before");
        try (TestLazaret replica = desk.lazaret.replica(Service.API)) {
            String first = desk.lazaret
                    .cliAs("support", "token", "issue", "first")
                    .out()
                    .strip();
            JsonNode second = desk.as("support").post("/tokens", Map.of("name", "second", "days", 1));
            var viaReplica = new RestClient(replica.url(), second.path("token").asString());
            await().until(() -> viaReplica.send("GET", "/quarantine", null).status() == 200);
            assertThat(viaReplica.send("GET", "/audit", null).status()).isEqualTo(403);
            assertThat(desk.code("ops", "DELETE", "/tokens/" + second.path("id")))
                    .isEqualTo("UNKNOWN_TOKEN");

            assertThat(desk.lazaret
                            .cliAs("admin", "token", "revoke", second.path("id").asString())
                            .exitCode())
                    .isZero();
            await().until(() -> viaReplica.send("GET", "/quarantine", null).status() == 401);
            assertThat(new RestClient(desk.lazaret.url(), first).get("/tokens").toString())
                    .contains("first", "From the configuration file")
                    .doesNotContain("second", first, "digest");

            assertThat(desk.lazaret.cliAs("admin", "keys", "rotate").out()).contains("generation 2");
            for (long record : List.of(before, desk.hold("k2", "after"))) {
                assertThat(replica.as("support")
                                .get("/quarantine/" + record)
                                .at("/payload/email")
                                .asString())
                        .startsWith("xxxxx");
            }
            assertThat(desk.lazaret.cliAs("ops", "archive", "verify", "vault").exitCode())
                    .isZero();

            JsonNode configured = desk.as("support").get("/tokens").at("/items/0");
            new RestClient(desk.lazaret.url(), first).send("DELETE", "/tokens/" + configured.path("id"), null);
            replica.restart();
            assertThat(replica.as("support").send("GET", "/quarantine", null).status())
                    .isEqualTo(401);
        } finally {
            desk.lazaret.store().sql("update api_token set revoked_at = null where configured");
            await().until(() ->
                    desk.as("support").send("GET", "/quarantine", null).status() == 200);
        }
    }
}
