package io.lazaret.system.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.Scratch;
import io.lazaret.system.kit.TestDatabase;
import io.lazaret.system.kit.TestLazaret;
import io.lazaret.system.kit.TestPostgres;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A source behind TLS, whose settings change under a running capture, and which is then forgotten. */
@Tag("slow")
class ServerSettingsTest {
    private static final String SESSIONS =
            "from pg_stat_activity join pg_stat_ssl using (pid) where application_name = 'lazaret'";

    @Test
    void captureVerifiesTheServerNeverBecomesItsStandbyAndIsMissedWhenItGoes() throws Exception {
        TestDatabase warehouse = TestPostgres.shared().database("dw");
        try (var server = TestPostgres.start(Map.of())) {
            TestDatabase shop = server.database("shop");
            shop.sql("create table orders (id int primary key); insert into orders values (1)");
            Path certificate = switchOnTls(shop);
            try (var lazaret = TestLazaret.builder()
                    .source("shop", shop)
                    .target("warehouse", warehouse)
                    .settings("lazaret.sources.shop.url: '%s?sslmode=verify-full&sslrootcert=%s'"
                            .formatted(shop.url(), certificate))
                    .start()) {
                lazaret.awaitEqual("shop", warehouse);
                assertThat(shop.value("select bool_and(ssl), bool_or(backend_type = 'walsender') " + SESSIONS))
                        .isEqualTo("t|t");

                set(shop, "synchronous_standby_names", "*");
                await().untilAsserted(() -> assertThat(lazaret.awaitStatus("shop", "RETRYING")
                                .path("cause")
                                .asString())
                        .contains("commits would wait for Lazaret"));
                shop.awaitValue("select count(*) from pg_stat_replication", "0");
                set(shop, "synchronous_standby_names", "");
                shop.sql("insert into orders values (2)");
                lazaret.awaitEqual("shop", warehouse);

                lazaret.stop();
                lazaret.store().sql("update source_state set source = 'forgotten'");
                lazaret.start();
                assertThat(Statuses.alerts(lazaret, "forgotten")).containsExactly("SLOT_ORPHANED");
                assertThat(lazaret.awaitStatus("shop", "HALTED").path("cause").asString())
                        .contains("this store does not know it");
            }
        }
    }

    private static Path switchOnTls(TestDatabase database) throws Exception {
        Path file = Scratch.folder("tls").resolve("server.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        try (var child = new Child(List.of(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=source",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                file.toString(),
                "-storepass",
                "secret"))) {
            assertThat(child.awaitExit()).isZero();
        }
        var keys = KeyStore.getInstance(file.toFile(), "secret".toCharArray());
        String certificate = pem("CERTIFICATE", keys.getCertificate("mykey").getEncoded());
        // Written by the server, which takes a key only from a private file of its own.
        String write = "copy (select string_to_table('%s', E'\\n')) to program 'umask 077; cat > %s'";
        database.sql(write.formatted(certificate, "server.crt"));
        database.sql(write.formatted(
                pem("PRIVATE KEY", keys.getKey("mykey", "secret".toCharArray()).getEncoded()), "server.key"));
        set(database, "ssl", "on");
        return Scratch.write(file.resolveSibling("root.crt"), certificate);
    }

    private static String pem(String kind, byte[] bytes) {
        return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----"
                .formatted(kind, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes));
    }

    static void set(TestDatabase database, String setting, String value) {
        database.sql("alter system set %s = '%s'".formatted(setting, value));
        database.sql("select pg_reload_conf()");
        database.awaitValue("show " + setting, value);
    }
}
