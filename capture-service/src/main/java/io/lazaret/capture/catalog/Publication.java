package io.lazaret.capture.catalog;

import io.lazaret.capture.read.TableReader;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.pg.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A source's publication, as it was when it was read.
 *
 * @param isComplete whether it carries every kind of change, and those of partitions under their table's name
 * @param entries the OID of each listed table's entry, which is another one after the table was out for a while
 * @param filtered the tables of which it carries only some rows or columns
 * @param schemas the OID of each listed schema's entry
 */
public record Publication(
        String name,
        long oid,
        boolean isComplete,
        boolean hasAllTables,
        Map<Long, Long> entries,
        Set<Long> filtered,
        Map<String, Long> schemas) {
    public static final String OPTIONS =
            "(publish = 'insert, update, delete, truncate', publish_via_partition_root = true)";

    private static final int FIRST_WITH_SCHEMAS = 15;

    private record Head(long oid, boolean isComplete, boolean hasAllTables) {}

    private record Entry(long table, long oid, boolean isFiltered) {}

    public static Optional<Publication> read(Connection connection, String name) throws SQLException {
        List<Head> heads = Sql.query(
                connection,
                "select oid, pubinsert and pubupdate and pubdelete and pubtruncate and pubviaroot, puballtables from pg_publication where pubname = ?",
                row -> new Head(row.getLong(1), row.getBoolean(2), row.getBoolean(3)),
                name);
        if (heads.isEmpty()) {
            return Optional.empty();
        }
        Head head = heads.get(0);
        List<Entry> entries = Sql.query(
                connection, """
                select prrelid, oid, coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') is not null
                from pg_publication_rel r where prpubid = ?::oid""", row -> new Entry(row.getLong(1), row.getLong(2), row.getBoolean(3)), head.oid());
        List<Map.Entry<String, Long>> schemas = connection.getMetaData().getDatabaseMajorVersion() < FIRST_WITH_SCHEMAS
                ? List.of()
                : Sql.query(
                        connection,
                        "select nspname, p.oid from pg_publication_namespace p join pg_namespace n on n.oid = pnnspid where pnpubid = ?::oid",
                        row -> Map.entry(row.getString(1), row.getLong(2)),
                        head.oid());
        return Optional.of(new Publication(
                name,
                head.oid(),
                head.isComplete(),
                head.hasAllTables(),
                entries.stream().collect(Collectors.toMap(Entry::table, Entry::oid)),
                entries.stream().filter(Entry::isFiltered).map(Entry::table).collect(Collectors.toSet()),
                schemas.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue))));
    }

    /** Starts empty: a table without a replica identity must never be in it. */
    public static void create(Connection connection, String name) throws SQLException {
        Sql.execute(connection, "create publication %s with %s".formatted(Sql.name(name), OPTIONS));
    }

    public static void drop(Connection connection, String name) throws SQLException {
        Sql.execute(connection, "drop publication if exists " + Sql.name(name));
    }

    /** Empty for a table that it does not carry. */
    public Optional<Long> entryOf(CatalogTable table) {
        return hasAllTables
                ? Optional.of(oid)
                : Optional.ofNullable(schemas.get(table.name().schema()))
                        .or(() -> Optional.ofNullable(entries.get(table.oid())));
    }

    /** Makes it list just these tables, and says whether anything changed. A table that is busy is left for next time. */
    public boolean align(Connection connection, List<CatalogTable> wanted) throws SQLException {
        var unwanted = new HashSet<>(entries.keySet());
        wanted.forEach(table -> unwanted.remove(table.oid()));
        var statements = new ArrayList<String>();
        for (long table : unwanted) {
            new Catalog(connection).table(table).ifPresent(listed -> statements.add(dropping(name, listed.name())));
        }
        wanted.stream()
                .filter(table -> entryOf(table).isEmpty())
                .forEach(table -> statements.add(adding(name, table.name())));
        for (String statement : statements) {
            try {
                Sql.execute(connection, statement);
            } catch (SQLException e) {
                if (!TableReader.isBusyOrGone(e)) {
                    throw e;
                }
            }
        }
        return !statements.isEmpty();
    }

    public static String adding(String publication, TableName table) {
        return "alter publication %s add table only %s".formatted(Sql.name(publication), Sql.name(table));
    }

    public static String dropping(String publication, TableName table) {
        return "alter publication %s drop table only %s".formatted(Sql.name(publication), Sql.name(table));
    }
}
