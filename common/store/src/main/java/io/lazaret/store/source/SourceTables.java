package io.lazaret.store.source;

import io.lazaret.core.schema.TableName;
import io.lazaret.platform.pg.Sql;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
                        Set.copyOf(Sql.texts(row, "facts")),
                        row.getBoolean("complete"),
                        row.getBoolean("retired")))
                .list();
    }

    /** Another table, as {@code source.schema.table}, that already has this name in the targets. */
    public Optional<String> rivalFor(String source, TableName table, TableName targetName) {
        return jdbc.sql(
                        "select source || '.' || table_id from source_table where target_name = ? and (source, table_id) <> (?, ?)")
                .params(targetName.id(), source, table.id())
                .query(String.class)
                .optional();
    }

    /** A table given as complete stays as it was in that, and keeps any distrust that has come up meanwhile. */
    public void accept(String source, SourceTable table, TableName targetName) {
        jdbc.sql("""
                        insert into source_table as t (source, table_id, oid, target_name, schema_version, left_out, facts, complete)
                        values (?, ?, ?, ?, ?, ?, ?, ?)
                        on conflict (source, table_id) do update
                        set oid = excluded.oid, refusal = null, target_name = excluded.target_name,
                            schema_version = excluded.schema_version, left_out = excluded.left_out,
                            facts = case when excluded.complete and t.facts = '{}' then t.facts else excluded.facts end,
                            complete = t.complete and excluded.complete""")
                .params(source, table.name().id(), table.oid(), targetName.id(), table.schemaVersion())
                .param(table.leftOut().toArray(String[]::new))
                .param(table.facts().toArray(String[]::new))
                .param(table.complete())
                .update();
    }

    public void refuse(String source, TableName table, long oid, String refusal) {
        jdbc.sql("""
                        insert into source_table (source, table_id, oid, refusal) values (?, ?, ?, ?)
                        on conflict (source, table_id) do update
                        set oid = excluded.oid, refusal = excluded.refusal, facts = '{}', complete = false""").params(source, table.id(), oid, refusal).update();
    }

    /** Has the table with this OID synced again, unless its changes are being published under its known name. */
    public void distrustUnlessPublishedAs(String source, long oid, @Nullable TableName name) {
        jdbc.sql("update source_table set facts = '{}' where source = ? and oid = ? and table_id is distinct from ?")
                .params(source, oid)
                .param(name == null ? null : name.id())
                .update();
    }

    public void distrustAll(String source) {
        jdbc.sql("update source_table set facts = '{}', complete = false where source = ?")
                .param(source)
                .update();
    }

    public void markComplete(String source, TableName table) {
        jdbc.sql("update source_table set complete = true where source = ? and table_id = ?")
                .params(source, table.id())
                .update();
    }

    public void setRetired(String source, TableName table, boolean retired) {
        jdbc.sql(
                        "update source_table set retired = ?, facts = '{}', complete = false where source = ? and table_id = ?")
                .params(retired, source, table.id())
                .update();
    }

    public void forget(String source, TableName table) {
        jdbc.sql("delete from source_table where source = ? and table_id = ?")
                .params(source, table.id())
                .update();
    }
}
