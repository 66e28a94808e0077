package io.lazaret.capture.catalog;

import static java.util.stream.Collectors.joining;

import io.lazaret.capture.catalog.CatalogTable.Attribute;
import io.lazaret.capture.catalog.CatalogTable.Part;
import io.lazaret.core.schema.Column;
import io.lazaret.platform.config.SourceProperties;
import io.lazaret.platform.config.TableOptions;
import io.lazaret.platform.pg.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides a table's columns and key from the catalog and the source's options, or says why it has none. */
public final class TableChooser {
    private static final List<String> ALL_COLUMNS = List.of("*");

    private final SourceProperties settings;
    private final Types types;

    public TableChooser(SourceProperties settings, Types types) {
        this.settings = settings;
        this.types = types;
    }

    public Choice choose(Connection connection, CatalogTable table) throws SQLException {
        TableOptions options = settings.optionsOf(table.name());
        var columns = new ArrayList<Column>();
        var leftOut = new ArrayList<String>();
        for (Attribute attribute : table.attributes()) {
            if (attribute.isGenerated()) {
                leftOut.add(attribute.name());
            } else if (!options.excludeColumns().contains(attribute.name())) {
                columns.add(column(
                        connection,
                        attribute.name(),
                        attribute.typeOid(),
                        attribute.typeModifier(),
                        attribute.isNullable()));
            }
        }
        List<String> names = columns.stream().map(Column::name).toList();
        Set<String> key = keyOf(options, names, table.root().key());
        Optional<Refusal> refusal = unreadable(table, user(connection))
                .or(() -> misnamed(table, names))
                .or(() -> keyless(table, names, key));
        if (refusal.isPresent()) {
            return refusal.get();
        }
        boolean unique =
                !table.root().key().isEmpty() && key.containsAll(table.root().key());
        return new CapturedTable(
                table, columns, names.stream().filter(key::contains).toList(), unique, leftOut);
    }

    public Column column(Connection connection, String name, long typeOid, int modifier, boolean nullable)
            throws SQLException {
        Types.Type type = types.of(connection, typeOid, modifier);
        return new Column(name, type.name(), type.nearest(), nullable);
    }

    /** The operator by which an index of the column finds a value. */
    public String equality(Connection connection, Attribute attribute) throws SQLException {
        return "operator(%s.=)"
                .formatted(types.of(connection, attribute.typeOid(), attribute.typeModifier())
                        .equality());
    }

    /** The key that the options name, or else the table's own. */
    public static Set<String> keyOf(TableOptions options, List<String> columns, Set<String> ownKey) {
        if (options.key().isEmpty()) {
            return ownKey;
        }
        return Set.copyOf(options.key().equals(ALL_COLUMNS) ? columns : options.key());
    }

    private static String user(Connection connection) throws SQLException {
        return Sql.name(connection.getMetaData().getUserName());
    }

    private static Optional<Refusal> unreadable(CatalogTable table, String user) {
        for (Part part : table.parts()) {
            String name = Sql.name(part.name());
            if (!part.isLogged()) {
                return refuse(
                        table,
                        "changes to %s are not logged".formatted(part.name()),
                        "alter table %s set logged;".formatted(name));
            }
            if (!part.isReadable()) {
                return refuse(
                        table,
                        "this user may not read " + part.name(),
                        "grant usage on schema %s to %s; grant select on %s to %s;"
                                .formatted(Sql.name(part.name().schema()), user, name, user));
            }
            if (part.hasRowSecurity()) {
                return refuse(
                        table,
                        "row-level security would hide rows of %s from a sync".formatted(part.name()),
                        "alter role %s bypassrls;".formatted(user));
            }
        }
        return Optional.empty();
    }

    /** A misspelt exclusion would let its column out, so one that is meant for this table alone must match. */
    private Optional<Refusal> misnamed(CatalogTable table, List<String> columns) {
        Optional<String> unknown = settings.options().stream()
                .filter(entry -> entry.table().equals(table.name().id()))
                .flatMap(entry -> entry.excludeColumns().stream())
                .filter(name -> table.attribute(name).isEmpty())
                .findFirst();
        if (unknown.isPresent()) {
            return refuse(
                    table,
                    "exclude-columns names '%s', which is none of its columns".formatted(unknown.get()),
                    "correct the name in the source's options.");
        }
        return columns.stream()
                .filter(name -> name.startsWith("_lz_"))
                .findFirst()
                .flatMap(name -> refuse(
                        table,
                        "names such as its column %s are kept for Lazaret's own".formatted(name),
                        "list it under exclude-columns in the source's options."));
    }

    private static Optional<Refusal> keyless(CatalogTable table, List<String> columns, Set<String> key) {
        Part root = table.root();
        String makeFull = table.parts().stream()
                .filter(part -> !part.hasFullIdentity())
                .map(part -> "alter table %s replica identity full; ".formatted(Sql.name(part.name())))
                .limit(10)
                .collect(joining());
        if (key.isEmpty()) {
            return refuse(
                    table,
                    root.hasDeferrableKey()
                            ? "its primary key is deferrable, so two rows can share it for a moment"
                            : "it has no primary key or identity index",
                    "alter table %s add primary key (...); or %sand name a business key, or \"*\" for all columns, under key: in the source's options."
                            .formatted(
                                    Sql.name(root.name()), makeFull.isEmpty() ? "keep its full identity " : makeFull));
        }
        Optional<String> missing =
                key.stream().filter(name -> !columns.contains(name)).sorted().findFirst();
        if (missing.isPresent()) {
            return refuse(
                    table,
                    "its key column '%s' is missing, generated or excluded".formatted(missing.get()),
                    "name a key of captured columns under key: in the source's options.");
        }
        if (!root.hasFullIdentity() && (root.identity() == 'n' || !root.key().containsAll(key))) {
            return refuse(table, "its replica identity does not log the whole key of a changed row", makeFull.strip());
        }
        // A partition logs old rows by its own identity, and the application's writes fail where it has none.
        return table.leaves().stream()
                .filter(leaf -> !leaf.hasFullIdentity()
                        && (root.hasFullIdentity()
                                || leaf.identity() == 'n'
                                || !leaf.key().equals(root.key())))
                .findFirst()
                .flatMap(leaf -> refuse(
                        table,
                        "its partition %s has another replica identity".formatted(leaf.name()),
                        "alter table %s replica identity full;".formatted(Sql.name(leaf.name()))));
    }

    private static Optional<Refusal> refuse(CatalogTable table, String cause, String remedy) {
        return Optional.of(new Refusal(table, cause, remedy));
    }
}
