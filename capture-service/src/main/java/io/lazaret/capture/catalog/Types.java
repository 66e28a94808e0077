package io.lazaret.capture.catalog;

import io.lazaret.platform.pg.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Names a source's types, and finds for each the nearest one that every PostgreSQL has and that keeps its text. */
public final class Types {
    private static final String DESCRIBE = """
            select format_type(t.oid, ?) as name, typtype = 'd' as is_domain, typbasetype, typtypmod,
                   case when typinput = 'array_in'::regproc then typelem end as element,
                   nspname = 'pg_catalog' and typtype in ('b', 'r', 'm') and typname !~ '^(reg|aclitem|pg_(?!lsn))' as is_portable,
                   coalesce((select oprnamespace::regnamespace::text from pg_operator
                             where oprname = '=' and oprleft = t.oid and oprright = t.oid order by oid limit 1), 'pg_catalog') as equality
            from pg_type t join pg_namespace n on n.oid = typnamespace where t.oid = ?::oid""";

    /**
     * One type with its modifier.
     *
     * @param equality the schema of its {@code =} operator, which an extension keeps outside the search path
     */
    public record Type(String name, String nearest, String equality) {}

    private record Id(long oid, int modifier) {}

    private record Described(
            String name, boolean isDomain, Id base, long element, boolean isPortable, String equality) {}

    /** For a type that has been dropped since the log named it. */
    private static final Type UNKNOWN = new Type("text", "text", "pg_catalog");

    private final Map<Id, Type> known = new ConcurrentHashMap<>();

    public Type of(Connection connection, long oid, int modifier) throws SQLException {
        var id = new Id(oid, modifier);
        Type type = known.get(id);
        if (type == null) {
            type = resolve(connection, id);
            known.put(id, type);
        }
        return type;
    }

    /** After a type was renamed, its old name no longer works in a cast. */
    public void forget() {
        known.keySet().removeIf(id -> id.oid() >= Catalog.FIRST_USER_OID);
    }

    private Type resolve(Connection connection, Id id) throws SQLException {
        List<Described> found = Sql.query(
                connection,
                DESCRIBE,
                row -> new Described(
                        row.getString("name"),
                        row.getBoolean("is_domain"),
                        new Id(row.getLong("typbasetype"), row.getInt("typtypmod")),
                        row.getLong("element"),
                        row.getBoolean("is_portable"),
                        row.getString("equality")),
                id.modifier(),
                id.oid());
        if (found.isEmpty()) {
            return UNKNOWN;
        }
        Described type = found.get(0);
        if (type.isDomain()) {
            Type base = of(connection, type.base().oid(), type.base().modifier());
            return new Type(type.name(), base.nearest(), base.equality());
        }
        if (type.element() != 0) {
            String element = of(connection, type.element(), id.modifier()).nearest();
            return new Type(type.name(), element.endsWith("[]") ? "text[]" : element + "[]", type.equality());
        }
        return new Type(type.name(), type.isPortable() ? type.name() : "text", type.equality());
    }
}
