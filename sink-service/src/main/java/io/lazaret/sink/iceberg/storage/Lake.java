package io.lazaret.sink.iceberg.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.config.IcebergProperties;
import io.lazaret.platform.pg.Database;
import io.lazaret.platform.work.Failures;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** One target's catalog and files. Threads may share it. */
public final class Lake implements Closeable {
    /** Their messages speak of places and rights, and never of a value. */
    private static final List<String> FAILURES_OF_ACCESS =
            List.of("org.apache.iceberg.exceptions.", "software.amazon.awssdk.");

    private final IcebergProperties settings;
    private final Catalog catalog;

    /** The catalog must support namespaces and be closeable. */
    public Lake(IcebergProperties settings, Callable<Catalog> catalog) {
        this.settings = settings;
        this.catalog = reach(catalog);
    }

    public static Lake open(String target, IcebergProperties settings, Database store) {
        return new Lake(settings, () -> Catalogs.open(target, settings, store));
    }

    public IcebergProperties settings() {
        return settings;
    }

    public Optional<BaseTable> find(TableName name) {
        return reach(() -> {
            try {
                return Optional.of((BaseTable) catalog.loadTable(identifierOf(name)));
            } catch (NoSuchTableException e) {
                return Optional.empty();
            }
        });
    }

    public BaseTable create(TableName name, Schema schema, Map<String, String> properties) {
        return reach(() -> {
            createNamespace(name);
            Catalog.TableBuilder table =
                    catalog.buildTable(identifierOf(name), schema).withProperties(properties);
            return (BaseTable) (choosesLocations() ? table.withLocation(vacantLocation(name)) : table).create();
        });
    }

    public void rename(TableName from, TableName to) {
        run(() -> {
            createNamespace(to);
            catalog.renameTable(identifierOf(from), identifierOf(to));
        });
    }

    public void drop(TableName name) {
        run(() -> catalog.dropTable(identifierOf(name), true));
    }

    /** Whether a table's folder is known to be no other table's. A REST catalog chooses folders by itself. */
    public boolean choosesLocations() {
        return settings.rest() == null;
    }

    /** A table that was renamed, dropped or differs only by case may have left its files under the plain name. */
    private String vacantLocation(TableName name) throws IOException {
        String plain = "%s/%s/%s".formatted(Catalogs.rootOf(settings), escaped(name.schema()), escaped(name.name()));
        try (var files = Catalogs.files(settings)) {
            return files.listPrefix(plain + "/").iterator().hasNext()
                    ? plain + "." + UUID.randomUUID().toString().substring(0, 8)
                    : plain;
        }
    }

    private static String escaped(String name) {
        var folder = new StringBuilder();
        for (byte next : name.getBytes(UTF_8)) {
            boolean plain = next > 0 && (Character.isLetterOrDigit(next) || next == '_');
            folder.append(
                    plain ? Character.toString(next) : "-" + HexFormat.of().toHexDigits(next));
        }
        return folder.toString();
    }

    private void createNamespace(TableName name) {
        var namespaces = (SupportsNamespaces) catalog;
        try {
            if (!namespaces.namespaceExists(Namespace.of(name.schema()))) {
                namespaces.createNamespace(Namespace.of(name.schema()));
            }
        } catch (AlreadyExistsException e) {
            // Another source's reader was quicker.
        }
    }

    private static TableIdentifier identifierOf(TableName name) {
        return TableIdentifier.of(Namespace.of(name.schema()), name.name());
    }

    /** Lets an engine that cannot reach the store find the current metadata from the table's folder. */
    public void leaveHint(BaseTable table) {
        if (choosesLocations()) {
            String current = table.operations().current().metadataFileLocation();
            int name = current.lastIndexOf('/') + 1;
            run(() -> {
                try (OutputStream out = table.io()
                        .newOutputFile(current.substring(0, name) + "version-hint.text")
                        .createOrOverwrite()) {
                    out.write(current.substring(name)
                            .replace(".metadata.json", "")
                            .getBytes(UTF_8));
                }
            });
        }
    }

    public interface Work {
        void run() throws IOException;
    }

    public void run(Work work) {
        try {
            work.run();
        } catch (IOException e) {
            throw explain(new UncheckedIOException(e));
        } catch (RuntimeException e) {
            throw explain(e);
        }
    }

    public <T> T reach(Callable<T> work) {
        try {
            return work.call();
        } catch (RuntimeException e) {
            throw explain(e);
        } catch (Exception e) {
            throw explain(new IllegalStateException(e));
        }
    }

    /** Puts an outage of the catalog or the files in words, and leaves any other failure as it is. */
    public RuntimeException explain(RuntimeException failure) {
        if (failure instanceof LazaretException) {
            return failure;
        }
        return Throwables.getCausalChain(failure).stream()
                .filter(link -> link instanceof IOException
                        || link instanceof SQLException
                        || FAILURES_OF_ACCESS.stream().anyMatch(link.getClass().getName()::startsWith))
                .reduce((outer, inner) -> inner)
                .<RuntimeException>map(cause -> new LazaretException(
                        LazaretException.Kind.UNAVAILABLE,
                        "TARGET_UNAVAILABLE",
                        "Lazaret cannot use %s (%s). Records wait in Kafka until its catalog and files can be reached."
                                .formatted(settings, wordsFor(cause)),
                        failure))
                .orElse(failure);
    }

    private static String wordsFor(Throwable cause) {
        return cause instanceof SQLException
                ? Failures.describe(cause)
                : cause.getClass().getSimpleName() + ": "
                        + String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    }

    @Override
    public void close() {
        run(((Closeable) catalog)::close);
    }
}
