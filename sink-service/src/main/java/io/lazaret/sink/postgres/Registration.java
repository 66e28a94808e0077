package io.lazaret.sink.postgres;

import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.platform.pg.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/**
 * A row of {@code lazaret.tables}.
 *
 * @param name in the target
 * @param columns those that came from the source, dropped ones too; any others are the user's or Lazaret's
 * @param key empty for a stream
 * @param typedKey the key's own columns are unique, and there is no {@code _lz_key}
 * @param altered by hand, so that it takes no rows
 * @param revision rises whenever the table is altered
 */
record Registration(
        int number,
        TableName name,
        List<String> columns,
        List<String> key,
        boolean typedKey,
        Version keyedSince,
        Version floor,
        Version horizon,
        boolean altered,
        int revision) {
    static Registration read(ResultSet row, int unused) throws SQLException {
        return new Registration(
                row.getInt("number"),
                new TableName(row.getString("schema_name"), row.getString("table_name")),
                List.of((String[]) row.getArray("columns").getArray()),
                List.of((String[]) row.getArray("key").getArray()),
                row.getBoolean("typed_key"),
                Version.fromBytes(row.getBytes("keyed_since")),
                Version.fromBytes(row.getBytes("floor")),
                Version.fromBytes(row.getBytes("horizon")),
                row.getBoolean("altered"),
                row.getInt("revision"));
    }

    String sqlName() {
        return Sql.name(name);
    }
}
