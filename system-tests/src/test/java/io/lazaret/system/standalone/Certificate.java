package io.lazaret.system.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.standalone.embedded.Loopback;
import io.lazaret.system.kit.Child;
import io.lazaret.system.kit.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;

/** A self-signed certificate for the loopback address, in the forms that Kafka and PostgreSQL take. */
record Certificate(Path keyStore, Path pem, Path key) {
    static final String PASSWORD = "of-the-key-store";

    static Certificate create() throws Exception {
        Path folder = Scratch.folder("tls");
        Path file = folder.resolve("server.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        try (var child = new Child(List.of(
                keytool,
                "-genkeypair",
                "-alias",
                "server",
                "-keyalg",
                "EC",
                "-dname",
                "CN=" + Loopback.HOST,
                "-ext",
                "san=ip:" + Loopback.HOST,
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD))) {
            assertThat(child.awaitExit()).as(child.output()).isZero();
        }
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        return new Certificate(
                file,
                write(
                        folder.resolve("server.crt"),
                        "CERTIFICATE",
                        store.getCertificate("server").getEncoded()),
                write(
                        folder.resolve("server.key"),
                        "PRIVATE KEY",
                        store.getKey("server", PASSWORD.toCharArray()).getEncoded()));
    }

    private static Path write(Path file, String label, byte[] content) throws IOException {
        return Files.writeString(
                file,
                "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(content)));
    }
}
