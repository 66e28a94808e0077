package io.lazaret.standalone.backup;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.pg.Database;
import io.lazaret.platform.pg.Sql;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** Moves a store's rows out to a backup and back in, as the text of {@code COPY}. It needs no more rights than the store's own user has. */
final class StoreCopy implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 16;

    private static final String TABLES = """
            select relname from pg_class
            where relnamespace = (select oid from pg_namespace where nspname = current_schema())
              and relkind = 'r' and relname <> 'flyway_schema_history' order by 1""";

    private final Database store;
    private final Connection connection;
    private final CopyManager copy;

    StoreCopy(Database store) throws SQLException {
        this.store = store;
        connection = store.connect();
        copy = connection.unwrap(PGConnection.class).getCopyAPI();
        Sql.execute(
                connection,
                "reset search_path; set statement_timeout = 0; set idle_in_transaction_session_timeout = 0");
    }

    /** Whether a Lazaret has ever run on it. A restore that was cut off leaves it unused. */
    boolean isUsed() throws SQLException {
        return ask("select to_regclass('store_tick') is not null")
                && ask("select exists (select from store_tick where tick > 0)");
    }

    /** All tables as of one moment. Writers are not held up. */
    Manifest writeTo(BackupFolder backup, String name) throws SQLException, IOException {
        connection.setAutoCommit(false);
        Sql.execute(connection, "set transaction isolation level repeatable read, read only");
        Instant takenAt = Sql.query(
                        connection, "select now()", row -> row.getTimestamp(1).toInstant())
                .get(0);
        List<String> tables = texts(TABLES);
        var quick = new GzipParameters();
        quick.setCompressionLevel(Deflater.BEST_SPEED);
        quick.setBufferSize(BUFFER_BYTES);
        for (String table : tables) {
            try (OutputStream out = new BufferedOutputStream(
                    new GzipCompressorOutputStream(Files.newOutputStream(backup.table(table)), quick), BUFFER_BYTES)) {
                copy.copyOut("copy %s to stdout".formatted(Sql.name(table)), out);
            }
        }
        var sequences = new TreeMap<String, Long>();
        Sql.query(
                        connection,
                        "select sequencename, last_value from pg_sequences where schemaname = current_schema() and last_value is not null",
                        row -> Map.entry(row.getString(1), row.getLong(2)))
                .forEach(sequence -> sequences.put(sequence.getKey(), sequence.getValue()));
        var manifest = new Manifest(Manifest.FORMAT, name, takenAt, migration(), tables, sequences);
        connection.commit();
        return manifest;
    }

    /** Gives the store the tables that the backup's had. The next run takes them on from there. */
    void shapeFor(Manifest manifest) throws SQLException {
        try {
            Flyway.configure()
                    .dataSource(store.url(), store.username(), store.password())
                    .target(manifest.migration())
                    .load()
                    .migrate();
        } catch (FlywayException e) {
            throw unfit(
                    manifest, String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
        if (!migration().equals(manifest.migration()) || !texts(TABLES).equals(manifest.tables())) {
            throw unfit(manifest, "its tables are not those of the backup");
        }
    }

    private LazaretException unfit(Manifest manifest, String why) {
        return LazaretException.conflict("UNFIT_STORE", """
                The store at %s cannot be brought to migration %s: %s.
                Nothing was restored. Name an empty database, and use the release that took the backup or a later one.""".formatted(store, manifest.migration(), why));
    }

    /** In one transaction. The rows have been through the triggers once, and foreign keys are checked when all are in. */
    void readFrom(BackupFolder backup, Manifest manifest) throws SQLException, IOException {
        connection.setAutoCommit(false);
        String foreignKeys =
                "select format(%s) from pg_constraint where contype = 'f' and connamespace = (select oid from pg_namespace where nspname = current_schema())";
        List<String> restoreKeys = texts(foreignKeys.formatted(
                "'alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)"));
        run(texts(foreignKeys.formatted("'alter table %s drop constraint %I', conrelid::regclass, conname")));
        for (String table : manifest.tables()) {
            String name = Sql.name(table);
            run(List.of("alter table %s disable trigger user".formatted(name), "truncate " + name));
            try (InputStream in = new GZIPInputStream(Files.newInputStream(backup.table(table)), BUFFER_BYTES)) {
                copy.copyIn("copy %s from stdin".formatted(name), in);
            }
            run(List.of("alter table %s enable trigger user".formatted(name), "analyze " + name));
        }
        run(restoreKeys);
        for (Map.Entry<String, Long> sequence : manifest.sequences().entrySet()) {
            Sql.execute(connection, "select setval(?::regclass, ?)", Sql.name(sequence.getKey()), sequence.getValue());
        }
        connection.commit();
    }

    private String migration() throws SQLException {
        return texts("select version from flyway_schema_history where success order by version::numeric desc limit 1")
                .get(0);
    }

    private void run(List<String> statements) throws SQLException {
        for (String statement : statements) {
            Sql.execute(connection, statement);
        }
    }

    private boolean ask(String question) throws SQLException {
        return Sql.query(connection, question, row -> row.getBoolean(1)).get(0);
    }

    private List<String> texts(String query) throws SQLException {
        return Sql.query(connection, query, row -> row.getString(1));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
