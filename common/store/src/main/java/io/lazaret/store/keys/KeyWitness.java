package io.lazaret.store.keys;

import io.lazaret.platform.crypto.Keyring;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Stops a process whose keys are not the store's, before it seals anything that the others could not open. */
@Component
public class KeyWitness implements InitializingBean {
    private static final String IDENTITY = "key witness";

    private final JdbcClient jdbc;
    private final Keyring keyring;

    KeyWitness(JdbcClient jdbc, Keyring keyring) {
        this.jdbc = jdbc;
        this.keyring = keyring;
    }

    @Override
    public void afterPropertiesSet() {
        jdbc.sql("insert into key_witness (sealed) values (?) on conflict do nothing")
                .param(keyring.seal(new byte[0], IDENTITY))
                .update();
        keyring.open(
                jdbc.sql("select sealed from key_witness").query(byte[].class).single(), IDENTITY);
    }

    /**
     * Rotates under the witness's lock, since two rotations at once would lose a key. From then on a copy of the keys
     * from before cannot start a process.
     */
    @Transactional
    public void rotate() {
        jdbc.sql("select sealed from key_witness for update")
                .query(byte[].class)
                .single();
        keyring.rotate();
        jdbc.sql("update key_witness set sealed = ?")
                .param(keyring.seal(new byte[0], IDENTITY))
                .update();
    }
}
