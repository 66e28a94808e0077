package io.lazaret.capture.stream;

import static java.util.Objects.requireNonNull;

import io.lazaret.capture.catalog.Catalog;
import io.lazaret.capture.catalog.CatalogTable;
import io.lazaret.capture.catalog.TableChooser;
import io.lazaret.capture.context.Capture;
import io.lazaret.capture.debezium.Relation;
import io.lazaret.capture.read.TableReader;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.platform.config.TableOptions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns the log's table definitions into registered shapes, when a change first needs one. */
final class LoggedTables {
    private final Capture capture;
    private final TableReader reader;
    private final Map<Long, Relation> relations = new HashMap<>();
    private final Map<Long, Optional<LoggedTable>> resolved = new HashMap<>();
    private final TableKeeper keeper;
    private long lastDefined;
    private Set<TableName> admitted = Set.of();

    LoggedTables(Capture capture, TableReader reader, TableKeeper keeper) {
        this.keeper = keeper;
        this.capture = capture;
        this.reader = reader;
    }

    void define(Relation relation) {
        relations.put(relation.oid(), relation);
        resolved.remove(relation.oid());
        lastDefined = relation.oid();
    }

    void forgetLastDefined() {
        lastDefined = 0;
    }

    /** The log defines a partition just before its first change, which it then gives under the table's own OID. */
    Optional<LoggedTable> changed(long oid, Version at) throws SQLException {
        if (lastDefined != 0 && lastDefined != oid) {
            keeper.sawPartition(oid, lastDefined);
        }
        forgetLastDefined();
        return get(oid, at);
    }

    /** Empty for a table whose changes are not published. It is synced before they ever are again. */
    Optional<LoggedTable> get(long oid, Version at) throws SQLException {
        Set<TableName> now = keeper.admitted();
        if (!now.equals(admitted)) {
            resolved.clear();
        }
        // The same set compares at once, where an equal one takes a look at every table.
        admitted = now;
        Optional<LoggedTable> table = resolved.get(oid);
        if (table == null) {
            Relation relation = requireNonNull(relations.get(oid));
            table = admitted.contains(relation.name()) ? resolve(relation) : Optional.empty();
            capture.stores()
                    .tables()
                    .distrustUnlessPublishedAs(capture.source(), oid, table.isPresent() ? relation.name() : null);
            table.ifPresent(logged -> capture.stores().shapes().see(capture.source(), logged.schema(), at));
            resolved.put(oid, table);
        }
        return table;
    }

    /**
     * Columns and identity come from the log. What it does not carry comes from today's catalog, or from the shape before
     * where the table or the column has since been dropped or renamed.
     */
    private Optional<LoggedTable> resolve(Relation relation) throws SQLException {
        Connection connection = reader.connection();
        Optional<CatalogTable> today = new Catalog(connection).table(relation.oid());

        Optional<TableSchema> last = capture.stores().shapes().last(capture.source(), relation.name());
        TableOptions options = capture.settings().optionsOf(relation.name());
        var fields = new ArrayList<Relation.Field>();
        var columns = new ArrayList<Column>();
        for (Relation.Field field : relation.fields()) {
            Optional<CatalogTable.Attribute> attribute = today.flatMap(table -> table.attribute(field.name()));
            if (!options.excludeColumns().contains(field.name())
                    && !attribute.map(CatalogTable.Attribute::isGenerated).orElse(false)) {
                fields.add(field);
                boolean nullable = (relation.fullIdentity() || !field.inIdentity())
                        && attribute
                                .map(CatalogTable.Attribute::isNullable)
                                .or(() -> last.flatMap(shape -> shape.column(field.name()))
                                        .map(Column::nullable))
                                .orElse(true);
                columns.add(capture.chooser()
                        .column(connection, field.name(), field.typeOid(), field.typeModifier(), nullable));
            }
        }
        List<String> names = columns.stream().map(Column::name).toList();
        Set<String> ownKey = relation.fullIdentity()
                ? today.map(table -> table.root().key())
                        .filter(identity(relation.fields())::containsAll)
                        .or(() -> last.filter(shape -> options.key().isEmpty()).map(shape -> Set.copyOf(shape.key())))
                        .orElse(Set.of())
                : identity(relation.fields());
        Set<String> key = TableChooser.keyOf(options, names, ownKey);
        if (key.isEmpty() || !identity(fields).containsAll(key)) {
            return Optional.empty();
        }
        TableSchema schema = capture.stores()
                .schemas()
                .register(
                        capture.source(),
                        relation.name(),
                        columns,
                        names.stream().filter(key::contains).toList());
        var inIdentity = new boolean[fields.size()];
        for (int i = 0; i < inIdentity.length; i++) {
            inIdentity[i] = fields.get(i).inIdentity();
        }
        return Optional.of(new LoggedTable(
                relation.oid(),
                schema,
                names,
                fields.stream().mapToInt(relation.fields()::indexOf).toArray(),
                schema.key().stream().mapToInt(names::indexOf).toArray(),
                inIdentity,
                relation.fullIdentity(),
                !ownKey.isEmpty() && key.containsAll(ownKey)));
    }

    private static Set<String> identity(List<Relation.Field> fields) {
        return fields.stream()
                .filter(Relation.Field::inIdentity)
                .map(Relation.Field::name)
                .collect(Collectors.toSet());
    }
}
