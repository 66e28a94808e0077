package io.lazaret.store.delivery;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.TargetProperties;
import io.lazaret.platform.pg.Sql;
import io.lazaret.platform.work.Failures;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.stereotype.Component;

/** Short questions to a target on a person's behalf. Each has a connection and a transaction of its own. */
@Component
class TargetAccess {
    private final LazaretProperties properties;

    TargetAccess(LazaretProperties properties) {
        this.properties = properties;
    }

    /** Where a table is in a target. A stream's has no key columns. */
    record Place(TableName name, List<String> key) {}

    <T> T ask(String target, Duration patience, Function<JdbcClient, T> question) {
        TargetProperties settings = properties.targets().get(target);
        if (settings == null) {
            throw LazaretException.notFound(
                    "UNKNOWN_TARGET",
                    "There is no target '%s'. The targets are %s."
                            .formatted(target, properties.targets().keySet()));
        }
        try (Connection connection = settings.database().connect()) {
            connection.setAutoCommit(false);
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            Sql.execute(connection, "set local statement_timeout = " + patience.toMillis());
            T answer = question.apply(JdbcClient.create(new SingleConnectionDataSource(connection, true)));
            connection.commit();
            return answer;
        } catch (SQLException | DataAccessException e) {
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE,
                    "TARGET_UNAVAILABLE",
                    "The target %s gave no answer (%s). Nothing was changed there. Try again once it answers within %d s."
                            .formatted(target, Failures.describe(e), patience.toSeconds()));
        }
    }

    /** Empty until the first record of the table has arrived. */
    static Optional<Place> placeOf(JdbcClient target, String source, TableName table) {
        if (!target.sql("select to_regclass('lazaret.tables') is not null")
                .query(Boolean.class)
                .single()) {
            return Optional.empty();
        }
        return target.sql("select schema_name, table_name, key from lazaret.tables where source = ? and table_id = ?")
                .params(source, table.id())
                .query((row, number) -> new Place(new TableName(row.getString(1), row.getString(2)), List.of((String[])
                        row.getArray(3).getArray())))
                .optional();
    }
}
