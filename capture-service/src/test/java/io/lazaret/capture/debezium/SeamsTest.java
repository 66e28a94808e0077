package io.lazaret.capture.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.connector.postgresql.Module;
import io.debezium.connector.postgresql.connection.MessageDecoder;
import io.debezium.jdbc.JdbcConfiguration;
import org.junit.jupiter.api.Test;

/** Debezium's internals that this package hangs on. Read the connector's changes before raising the version here. */
class SeamsTest {
    @Test
    void theVersionIsTheOneThatTheSeamsWereReadIn() {
        assertThat(Module.version()).isEqualTo("3.7.1.Final");
    }

    @Test
    void theReplicationConnectionKeepsItsDecoderInOneField() throws NoSuchFieldException {
        assertThat(TextConnector.decoderField().getType()).isEqualTo(MessageDecoder.class);
    }

    @Test
    void connectionsCanComeFromAFactory() {
        assertThat(JdbcConfiguration.CONNECTION_FACTORY_CLASS.name()).isEqualTo("connection.factory.class");
    }
}
