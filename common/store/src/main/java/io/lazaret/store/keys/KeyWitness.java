package io.lazaret.store.keys;

import io.lazaret.platform.crypto.Keyring;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Stops a process whose keys are not the store's, before it seals anything that the others could not open. */
@Component
class KeyWitness implements InitializingBean {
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
}
