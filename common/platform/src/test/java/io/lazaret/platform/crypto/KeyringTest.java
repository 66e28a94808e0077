package io.lazaret.platform.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyringTest {
    private static final byte[] PLAIN = "plain".getBytes(UTF_8);

    @TempDir
    Path folder;

    @Test
    void newKeysAreTheirOwnersAloneAndBindToAnIdentity() throws IOException {
        Path keys = folder.resolve("keys");
        byte[] sealed = new Keyring(keys).seal(PLAIN, "record 1");

        assertThat(new Keyring(keys).open(sealed, "record 1")).isEqualTo(PLAIN);
        assertThatThrownBy(() -> new Keyring(keys).open(sealed, "record 2")).hasMessageContaining("does not open");
        assertThat(Stream.of(keys, keys.resolve("keyring"), keys.resolve("master.key"))
                        .map(KeyringTest::permissions))
                .containsExactly("rwx------", "rw-------", "rw-------");
    }

    @Test
    void anotherProcessFollowsARotationAndOldDataStaysReadable() throws IOException {
        var one = new Keyring(folder);
        var other = new Keyring(folder);
        var third = new Keyring(folder);
        byte[] oldRecord = one.seal(PLAIN, "r");
        byte[] oldFile = file(one);
        byte[] hash = one.hash("h").of(PLAIN);

        one.rotate();

        byte[] newRecord = one.seal(PLAIN, "r");
        assertThat(Arrays.copyOf(newRecord, 5)).as("the key's id").isNotEqualTo(Arrays.copyOf(oldRecord, 5));
        assertThat(List.of(
                        other.open(newRecord, "r"),
                        other.open(oldRecord, "r"),
                        read(third, file(one)),
                        read(third, oldFile)))
                .containsOnly(PLAIN);
        assertThat(new Keyring(folder).hash("h").of(PLAIN)).isEqualTo(hash);
    }

    @Test
    void aMountedMasterKeyIsReplacedInThreeSteps() throws IOException {
        String old = new String(MasterKeys.newFile(), UTF_8);
        String fresh = new String(MasterKeys.newFile(), UTF_8);
        Path keys = folder.resolve("keys");
        Path secret = Files.writeString(folder.resolve("secret"), old);
        var keyring = new Keyring(keys, secret);
        byte[] sealed = keyring.seal(PLAIN, "r");
        assertThat(keys.resolve("master.key")).doesNotExist();

        Files.writeString(secret, fresh + old);
        assertThat(keyring.status().underFirstMasterKey()).isFalse();
        keyring.rotate();
        assertThat(keyring.status().underFirstMasterKey()).isTrue();
        Files.writeString(secret, fresh);

        assertThat(new Keyring(keys, secret).open(sealed, "r")).isEqualTo(PLAIN);
        Files.writeString(secret, old);
        assertThatThrownBy(() -> new Keyring(keys, secret)).hasMessageContaining("does not open the keys");
    }

    @Test
    void aLostOrWeakMasterKeyIsNeverReplaced() throws IOException {
        var unused = new Keyring(folder);
        Path master = folder.resolve("master.key");

        Files.writeString(master, "hunter22");
        assertThatThrownBy(() -> new Keyring(folder))
                .hasMessageContaining("openssl rand")
                .hasMessageNotContaining("hunter22");
        Files.delete(master);
        assertThatThrownBy(() -> new Keyring(folder)).hasMessageContaining("no new key was made");
        assertThat(master).doesNotExist();
    }

    @Test
    void keysThatWereSetBackAreNeitherUsedNorRotated() throws IOException {
        var keyring = new Keyring(folder);
        String first = Files.readString(folder.resolve("keyring"));
        keyring.rotate();
        Files.writeString(folder.resolve("keyring"), first);

        assertThat(keyring.status().generation()).isEqualTo(2);
        assertThatThrownBy(keyring::rotate).hasMessageContaining("older than those in use");
    }

    private static String permissions(Path path) {
        return PosixFilePermissions.toString(assertDoesNotThrow(() -> Files.getPosixFilePermissions(path)));
    }

    private static byte[] file(Keyring keyring) throws IOException {
        var file = new ByteArrayOutputStream();
        try (OutputStream out = keyring.sealing(file, "f")) {
            out.write(PLAIN);
        }
        return file.toByteArray();
    }

    private static byte[] read(Keyring keyring, byte[] file) throws IOException {
        return keyring.opening(new ByteArrayInputStream(file), "f").readAllBytes();
    }
}
