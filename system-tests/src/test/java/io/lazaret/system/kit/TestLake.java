package io.lazaret.system.kit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lazaret.platform.pg.Database;
import io.lazaret.sink.iceberg.storage.LocalFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** An Iceberg target as Iceberg's own reader sees it. */
public record TestLake(Catalog catalog) implements AutoCloseable {
    /** The catalog of the target {@code lake} in a store. */
    public static TestLake in(Database store, Path folder) {
        return new TestLake(initialized(new JdbcCatalog(), store, folder));
    }

    public static JdbcCatalog initialized(JdbcCatalog catalog, Database store, Path folder) {
        catalog.initialize(
                "lake",
                Map.of(
                        "uri", store.url(),
                        "jdbc.user", store.username(),
                        "jdbc.password", store.password(),
                        "warehouse", folder.toString(),
                        "io-impl", LocalFiles.class.getName()));
        return catalog;
    }

    public Table table(String name) {
        return catalog.loadTable(TableIdentifier.parse(name));
    }

    /** A table that is not there has no rows. */
    public <T> List<T> read(String name, Function<Record, T> form) {
        var rows = new ArrayList<T>();
        try (var records = IcebergGenerics.read(table(name)).build()) {
            records.forEach(record -> rows.add(form.apply(record)));
        } catch (NoSuchTableException e) {
            return List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    /** Each row as these columns joined by {@code |}, in Java's own text. */
    public List<String> rows(String name, String columns) {
        return read(
                name,
                record -> Stream.of(columns.split(", "))
                        .map(column -> "" + record.getField(column))
                        .collect(joining("|")));
    }

    public void awaitRows(String name, String columns, String... expected) {
        await().untilAsserted(() -> assertThat(rows(name, columns)).as(name).containsExactlyInAnyOrder(expected));
    }

    @Override
    public void close() {
        try {
            ((Closeable) catalog).close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
