package io.lazaret.store.source;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.pg.Sql;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The tables of each source, as capture last saw them. */
@Repository
public class SourceTables {
    private final JdbcClient jdbc;

    SourceTables(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public List<SourceTable> of(String source) {
        return jdbc.sql("select * from source_table where source = ? order by table_id")
                .param(source)
                .query((row, number) -> new SourceTable(
                        TableName.parse(row.getString("table_id")),
                        row.getLong("oid"),
                        row.getString("refusal"),
                        row.getInt("schema_version"),
                        Sql.texts(row, "left_out"),
                        row.getString("facts"),
                        row.getBoolean("retired")))
                .list();
    }

    /** The table that a person names. */
    public SourceTable captured(String source, @Nullable String id) {
        return of(source).stream()
                .filter(table -> table.isCaptured() && table.name().id().equals(id))
                .findFirst()
                .orElseThrow(() -> LazaretException.notFound(
                        "UNKNOWN_TABLE",
                        "%s captures no table %s. Write it as schema.table; the source's status lists them."
                                .formatted(source, id)));
    }

    /** Another table, as {@code source.schema.table}, that already has this name in the targets. */
    public Optional<String> rivalFor(String source, TableName table, TableName targetName) {
        return jdbc.sql(
                        "select source || '.' || table_id from source_table where target_name = ? and (source, table_id) <> (?, ?)")
                .params(targetName.id(), source, table.id())
                .query(String.class)
                .optional();
    }

    /** Does nothing, and says so, if the table has been distrusted since its facts were read as {@code factsBefore}. */
    public boolean accept(String source, SourceTable table, TableName targetName, @Nullable String factsBefore) {
        return jdbc.sql("""
                        insert into source_table as t (source, table_id, oid, target_name, schema_version, left_out, facts)
                        values (?, ?, ?, ?, ?, ?, ?)
                        on conflict (source, table_id) do update
                        set oid = excluded.oid, refusal = null, target_name = excluded.target_name,
                            schema_version = excluded.schema_version, left_out = excluded.left_out, facts = excluded.facts
                        where t.facts is not distinct from ?""")
                        .params(source, table.name().id(), table.oid(), targetName.id(), table.schemaVersion())
                        .param(table.leftOut().toArray(String[]::new))
                        .param(table.facts())
                        .param(factsBefore)
                        .update()
                > 0;
    }

    public void refuse(String source, TableName table, long oid, String refusal) {
        jdbc.sql("""
                        insert into source_table (source, table_id, oid, refusal) values (?, ?, ?, ?)
                        on conflict (source, table_id) do update set oid = excluded.oid, refusal = excluded.refusal, facts = null""").params(source, table.id(), oid, refusal).update();
    }

    /** Has the table with this OID loaded afresh, unless its changes are being published under its known name. */
    public void distrustUnlessPublishedAs(String source, long oid, @Nullable TableName name) {
        jdbc.sql("update source_table set facts = null where source = ? and oid = ? and table_id is distinct from ?")
                .params(source, oid)
                .param(name == null ? null : name.id())
                .update();
    }

    public void distrustAll(String source) {
        jdbc.sql("update source_table set facts = null where source = ?")
                .param(source)
                .update();
    }

    public void setRetired(String source, TableName table, boolean retired) {
        jdbc.sql("update source_table set retired = ?, facts = null where source = ? and table_id = ?")
                .params(retired, source, table.id())
                .update();
    }

    public void forget(String source, TableName table) {
        jdbc.sql("delete from source_table where source = ? and table_id = ?")
                .params(source, table.id())
                .update();
    }
}
