package io.lazaret.capture.debezium;

import io.debezium.connector.postgresql.PostgresConnector;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresConnectorTask;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.PostgresReplicationConnection;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import io.debezium.jdbc.JdbcConfiguration;
import io.debezium.jdbc.JdbcConnection;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.connect.connector.Task;

/**
 * Debezium's PostgreSQL connector with Lazaret's decoder in it. The seams that it hangs on are no public API, so the
 * version is pinned and {@code SeamsTest} fails when an upgrade moves one. Debezium makes these classes by name.
 */
public final class TextConnector extends PostgresConnector {

    @Override
    public Class<? extends Task> taskClass() {
        return TextTask.class;
    }

    static Field decoderField() throws NoSuchFieldException {
        Field field = PostgresReplicationConnection.class.getDeclaredField("messageDecoder");
        field.setAccessible(true);
        return field;
    }

    /** Hands the replication session's messages to the session's listener. */
    public static final class TextTask extends PostgresConnectorTask {
        @Override
        protected ReplicationConnection buildReplicationConnection(
                PostgresConnection jdbc, PostgresSchema schema, PostgresConnectorConfig config) throws SQLException {
            ReplicationSession.Settings settings = ReplicationSession.settingsOf(config.getJdbcConfig());
            ReplicationConnection connection = super.buildReplicationConnection(jdbc, schema, config);
            try {
                decoderField().set(connection, new TextDecoder(settings.publication(), settings.listener()));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
            return new ListenedConnection(connection, settings);
        }
    }

    /** Opens the connector's connections from the source's own URL, with the settings that pin a value's text. */
    public static final class Connections implements JdbcConnection.ConnectionFactory {
        @Override
        public Connection connect(JdbcConfiguration config) throws SQLException {
            var wanted = new Properties();
            wanted.putAll(config.filter(Set.of("replication", "preferQueryMode", "assumeMinServerVersion")::contains)
                    .asMap());
            return ReplicationSession.settingsOf(config).database().connect(wanted);
        }
    }
}
