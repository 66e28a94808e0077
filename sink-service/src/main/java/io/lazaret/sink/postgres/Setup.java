package io.lazaret.sink.postgres;

import io.lazaret.core.schema.Mapping;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import org.jspecify.annotations.Nullable;

/**
 * What people have decided about a table. It changes only with the table's revision.
 *
 * @param migrated the {@code since} of its latest migration
 */
record Setup(
        Version migrated,
        Mapping mapping,
        boolean hasShadow,
        @Nullable Integer shadowRules) {

    static Setup of(Session session, String source, TableName table) {
        return session.sql("""
                        select (select since from lazaret.migrations g where (g.source, g.table_id) = (t.source, t.table_id) order by 1 desc limit 1),
                               mapping, id is not null, rule_version
                        from (values (?, ?)) t (source, table_id)
                        left join lazaret.mappings using (source, table_id) left join lazaret.shadows using (source, table_id)""", source, table.id())
                .query((row, number) -> {
                    byte[] since = row.getBytes(1);
                    String mapping = row.getString(2);
                    return new Setup(
                            since == null ? Version.ORIGIN : Version.fromBytes(since),
                            mapping == null ? Mapping.NONE : Mapping.parse(mapping),
                            row.getBoolean(3),
                            row.getObject(4, Integer.class));
                })
                .single();
    }
}
