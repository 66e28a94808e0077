package io.lazaret.store.schema;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** Numbers the shapes of tables. A registered shape never changes, and the same shape always gets the same number. */
@Component
public class SchemaRegistry {
    private record Id(String source, TableName table, int version) {}

    private final JdbcClient jdbc;
    private final Map<Id, TableSchema> known = new ConcurrentHashMap<>();

    /** In place of an annotation, whose proxy would stand before {@link #get}, which every record calls. */
    private final TransactionTemplate ownTransaction;

    SchemaRegistry(JdbcClient jdbc, PlatformTransactionManager transactions) {
        this.jdbc = jdbc;
        ownTransaction = new TransactionTemplate(transactions);
        ownTransaction.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    }

    /** Commits by itself, because an event that names the shape may be published before the caller commits. */
    public TableSchema register(String source, TableName table, List<Column> columns, List<String> key) {
        return ownTransaction.execute(transaction -> findOrAdd(source, table, columns, key));
    }

    private TableSchema findOrAdd(String source, TableName table, List<Column> columns, List<String> key) {
        jdbc.sql("select pg_advisory_xact_lock(hashtextextended(?, 0))")
                .param("schema " + source + " " + table.id())
                .query()
                .listOfRows();
        List<TableSchema> history = history(source, table);
        for (TableSchema schema : history) {
            if (schema.columns().equals(columns) && schema.key().equals(key)) {
                return schema;
            }
        }
        var schema = new TableSchema(table, history.size() + 1, columns, key);
        jdbc.sql(
                        "insert into table_schema (source, table_id, version, column_names, source_types, types, nullable, key) values (?, ?, ?, ?, ?, ?, ?, ?)")
                .params(
                        source,
                        table.id(),
                        schema.version(),
                        each(columns, Column::name),
                        each(columns, Column::sourceType),
                        each(columns, Column::type),
                        columns.stream().map(Column::nullable).toArray(Boolean[]::new),
                        key.toArray(String[]::new))
                .update();
        return schema;
    }

    public TableSchema get(String source, TableName table, int version) {
        return known.computeIfAbsent(
                new Id(source, table, version),
                id -> history(source, table).stream()
                        .filter(schema -> schema.version() == version)
                        .findFirst()
                        .orElseThrow(() -> LazaretException.conflict(
                                "UNKNOWN_SCHEMA",
                                "The store does not know version %d of %s.%s, so it is behind its topics. Nothing was skipped. Use the store that belongs to these topics."
                                        .formatted(version, source, table))));
    }

    /** The shape of each table that was registered last, by source. */
    public Map<String, List<TableSchema>> latest() {
        var latest = new TreeMap<String, List<TableSchema>>();
        jdbc.sql("select distinct on (source, table_id) * from table_schema order by source, table_id, version desc")
                .query(row -> {
                    latest.computeIfAbsent(row.getString("source"), source -> new ArrayList<>())
                            .add(read(TableName.parse(row.getString("table_id")), row));
                });
        return latest;
    }

    /** In the order of registration. */
    public List<TableSchema> history(String source, TableName table) {
        return jdbc.sql("select * from table_schema where source = ? and table_id = ? order by version")
                .params(source, table.id())
                .query((row, number) -> read(table, row))
                .list();
    }

    private static String[] each(List<Column> columns, Function<Column, String> part) {
        return columns.stream().map(part).toArray(String[]::new);
    }

    private static TableSchema read(TableName table, ResultSet row) throws SQLException {
        var names = (String[]) row.getArray("column_names").getArray();
        var sourceTypes = (String[]) row.getArray("source_types").getArray();
        var types = (String[]) row.getArray("types").getArray();
        var nullable = (Boolean[]) row.getArray("nullable").getArray();
        List<Column> columns = IntStream.range(0, names.length)
                .mapToObj(i -> new Column(names[i], sourceTypes[i], types[i], nullable[i]))
                .toList();
        return new TableSchema(table, row.getInt("version"), columns, List.of((String[])
                row.getArray("key").getArray()));
    }
}
