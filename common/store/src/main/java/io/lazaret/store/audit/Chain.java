package io.lazaret.store.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import io.lazaret.platform.crypto.KeyedHash;
import io.lazaret.platform.crypto.Keyring;
import java.time.Instant;

/** The hashes that tie each entry to all before it. They are keyed, so whoever can only write to the store cannot mend them. */
final class Chain {
    private final KeyedHash entries;
    private final KeyedHash links;

    Chain(Keyring keyring) {
        entries = keyring.hash("audit entry 1");
        links = keyring.hash("audit link 1");
    }

    byte[] firstLink() {
        return linkAfter(new byte[0]);
    }

    byte[] linkAfter(byte[] hash) {
        return links.of(hash);
    }

    byte[] hash(byte[] link, long id, Instant at, String... texts) {
        var content = ByteStreams.newDataOutput();
        content.write(link);
        content.writeLong(id);
        content.writeUTF(at.toString());
        for (String text : texts) {
            byte[] bytes = text.getBytes(UTF_8);
            content.writeInt(bytes.length);
            content.write(bytes);
        }
        return entries.of(content.toByteArray());
    }
}
