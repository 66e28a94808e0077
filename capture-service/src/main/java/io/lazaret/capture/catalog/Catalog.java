package io.lazaret.capture.catalog;

import com.google.common.collect.Streams;
import io.lazaret.capture.catalog.CatalogTable.Attribute;
import io.lazaret.capture.catalog.CatalogTable.Part;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.pg.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Reads a source's tables from its catalog, without a lock on any of them. */
public final class Catalog {
    static final long FIRST_USER_OID = 16384;
    private static final String NAMES = """
            select c.oid, nspname, relname from pg_class c join pg_namespace n on n.oid = relnamespace
            where relkind in ('r', 'p') and not relispartition and nspname !~ '^(pg_|information_schema$|lazaret$)'
            order by c.oid""";

    private static final String PARTS = """
            with recursive part (root, oid, attached_by, bounds, bound_columns) as (
                select oid, oid, 0::bigint, '{}'::text[] collate "C", '{}'::text[] collate "C" from unnest(?::oid[]) oid
                union all
                select root, inhrelid, attached_by + i.xmin::text::bigint, pg_get_expr(relpartbound, 0) || bounds,
                       coalesce((select attname::text from pg_partitioned_table
                                 join pg_attribute on attrelid = partrelid and attnum = partattrs[0]
                                 where partrelid = inhparent and partnatts = 1), '') || bound_columns
                from part join pg_inherits i on inhparent = part.oid
                join pg_class c on c.oid = inhrelid and relispartition)
            select root, c.oid, nspname, relname, relfilenode, relreplident, relkind <> 'p' as is_leaf,
                   array(select attname::text from pg_index join pg_attribute on attrelid = indrelid
                         where indrelid = c.oid and indisvalid and indimmediate
                           and attnum = any ((indkey::int2[])[0:indnkeyatts - 1])
                           and case relreplident when 'i' then indisreplident else indisprimary end) as key,
                   exists (select from pg_index where indrelid = c.oid and indisprimary and not indimmediate) as is_deferrable,
                   relpersistence = 'p' and relkind <> 'f' as is_logged,
                   has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select') as is_readable,
                   row_security_active(c.oid) as has_row_security, pg_has_role(relowner, 'usage') as is_owned,
                   array(select attname::text from pg_attribute where attrelid = c.oid and atthasmissing order by attnum) as filled,
                   attached_by, bounds, bound_columns
            from part join pg_class c using (oid) join pg_namespace n on n.oid = relnamespace
            order by c.oid""";

    private static final String ATTRIBUTES = """
            select attrelid as root, attname, attnum, atttypid, atttypmod, attnotnull, attgenerated <> '' as is_generated,
                   xmin::text::bigint as defined_by
            from pg_attribute where attrelid = any (?::oid[]) and attnum > 0 and not attisdropped
            order by attnum""";

    /** Follows domains, arrays, ranges and composites down to what an ALTER TYPE can change under stored values. */
    private static final String TYPE_FACTS = """
            with recursive used (root, oid) as (
                select attrelid, atttypid from pg_attribute where attrelid = any (?::oid[]) and atttypid >= 16384
                union
                select root, inner_type from used join pg_type t using (oid),
                lateral (values (typbasetype), (typelem)
                         union all select rngsubtype from pg_range where t.oid in (rngtypid, rngmultitypid)
                         union all select atttypid from pg_attribute where attrelid = typrelid) as i (inner_type)
                where inner_type >= 16384)
            select root, 'label ' || e.oid || ' ' || md5(enumlabel) as fact from used join pg_enum e on enumtypid = used.oid
            union all
            select root, 'composite ' || t.oid || ' ' || string_agg(attnum::text, ',' order by attnum)
            from used join pg_type t using (oid) join pg_attribute on attrelid = typrelid and attnum > 0 and not attisdropped
            group by root, t.oid
            order by fact""";

    private record PartRow(Part part, boolean isLeaf) {}

    private final Connection connection;

    public Catalog(Connection connection) {
        this.connection = connection;
    }

    /** Oldest first. */
    public List<CatalogTable> tables(Predicate<TableName> wanted) throws SQLException {
        return describe(Sql.query(connection, NAMES, row -> Map.entry(row.getLong("oid"), name(row))).stream()
                .filter(entry -> wanted.test(entry.getValue()))
                .map(Map.Entry::getKey)
                .toList());
    }

    public Optional<CatalogTable> table(long oid) throws SQLException {
        return describe(List.of(oid)).stream().findFirst();
    }

    /** In one snapshot: a rewrite shows as a new file with a new definition, and either alone means nothing. */
    private List<CatalogTable> describe(List<Long> oids) throws SQLException {
        if (!connection.getAutoCommit()) {
            return read(oids);
        }
        Sql.execute(connection, "begin isolation level repeatable read read only");
        try {
            return read(oids);
        } finally {
            if (!connection.isClosed()) {
                Sql.execute(connection, "rollback");
            }
        }
    }

    private List<CatalogTable> read(List<Long> oids) throws SQLException {
        Map<Long, List<PartRow>> parts = byRoot(PARTS, oids, row -> new PartRow(part(row), row.getBoolean("is_leaf")));
        Map<Long, List<Attribute>> attributes = byRoot(ATTRIBUTES, oids, Catalog::attribute);
        Map<Long, List<String>> typeFacts = byRoot(TYPE_FACTS, oids, row -> row.getString("fact"));
        var tables = new ArrayList<CatalogTable>();
        for (long oid : oids) {
            List<PartRow> rows = parts.getOrDefault(oid, List.of());
            rows.stream()
                    .map(PartRow::part)
                    .filter(part -> part.oid() == oid)
                    .forEach(root -> tables.add(new CatalogTable(
                            root,
                            rows.stream()
                                    .filter(PartRow::isLeaf)
                                    .map(PartRow::part)
                                    .toList(),
                            attributes.getOrDefault(oid, List.of()),
                            typeFacts.getOrDefault(oid, List.of()))));
        }
        return tables;
    }

    private <T> Map<Long, List<T>> byRoot(String sql, List<Long> oids, Sql.RowMapper<T> mapper) throws SQLException {
        return Sql.query(connection, sql, row -> Map.entry(row.getLong("root"), mapper.map(row)), (Object)
                        oids.toArray(Long[]::new))
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    private static TableName name(ResultSet row) throws SQLException {
        return new TableName(row.getString("nspname"), row.getString("relname"));
    }

    private static Part part(ResultSet row) throws SQLException {
        return new Part(
                row.getLong("oid"),
                name(row),
                row.getLong("relfilenode"),
                row.getString("relreplident").charAt(0),
                Set.copyOf(Sql.texts(row, "key")),
                row.getBoolean("is_deferrable"),
                row.getBoolean("is_logged"),
                row.getBoolean("is_readable"),
                row.getBoolean("has_row_security"),
                row.getBoolean("is_owned"),
                Sql.texts(row, "filled"),
                row.getLong("attached_by"),
                Streams.zip(
                                Sql.texts(row, "bound_columns").stream(),
                                Sql.texts(row, "bounds").stream(),
                                CatalogTable.Bounds::new)
                        .toList());
    }

    private static Attribute attribute(ResultSet row) throws SQLException {
        return new Attribute(
                row.getString("attname"),
                row.getInt("attnum"),
                row.getLong("atttypid"),
                row.getInt("atttypmod"),
                !row.getBoolean("attnotnull"),
                row.getBoolean("is_generated"),
                row.getLong("defined_by"));
    }
}
