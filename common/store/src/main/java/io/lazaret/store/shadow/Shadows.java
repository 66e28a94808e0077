package io.lazaret.store.shadow;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.Mapping;
import io.lazaret.core.schema.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.json.JsonMapper;

/** The store's list of shadows. Callers bring the transaction. */
@Repository
public class Shadows {
    private static final String SELECT = """
            select s.*, case when status = 'BUILDING' and exists (
                select from table_sync t where (t.source, t.table_id) = (s.source, s.table_id) and t.id >= s.first_sync
                  and t.status = 'DONE' and range_column is null and not shape_only) then 'READY' else status end as state
            from shadow s
            """;

    private final JdbcClient jdbc;

    Shadows(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Call it after asking for the sync that fills it. Empty if the table has an open one in that target. */
    public Optional<Shadow> add(
            String source, TableName table, String target, @Nullable Integer version, Mapping mapping, String actor) {
        return jdbc.sql("""
                        insert into shadow (source, table_id, target, asked_version, mapping, rule_version, first_sync, started_by)
                        select :source, :table, :target, :version::int, :mapping, :version::int, max(id), :actor
                        from table_sync where source = :source and table_id = :table
                        on conflict do nothing returning id""")
                .param("source", source)
                .param("table", table.id())
                .param("target", target)
                .param("version", version)
                .param("mapping", mapping.json())
                .param("actor", actor)
                .query(Long.class)
                .optional()
                .map(this::get);
    }

    public void swapped(Shadow shadow, boolean promoted, @Nullable Integer otherVersion) {
        jdbc.sql("update shadow set status = ?, rule_version = ?::int, difference = null where id = ?")
                .param(promoted ? "PROMOTED" : "BUILDING")
                .param(otherVersion)
                .param(shadow.id())
                .update();
    }

    public void close(Shadow shadow, Shadow.Status status) {
        jdbc.sql("update shadow set status = ? where id = ?")
                .params(status.name(), shadow.id())
                .update();
    }

    /** Forgotten if the tables have traded places since it was read. */
    public void measured(Shadow shadow, ShadowDifference difference) {
        jdbc.sql("update shadow set difference = ? where id = ? and (status = 'PROMOTED') = ?")
                .params(
                        JsonMapper.shared().writeValueAsString(difference),
                        shadow.id(),
                        shadow.status() == Shadow.Status.PROMOTED)
                .update();
    }

    public Shadow get(long id) {
        return select("where id = ?", id).stream()
                .findFirst()
                .orElseThrow(() -> LazaretException.notFound("UNKNOWN_SHADOW", "There is no shadow %d.".formatted(id)));
    }

    public Shadow lock(long id) {
        jdbc.sql("select from shadow where id = ? for update").param(id).query().listOfRows();
        return get(id);
    }

    public List<Shadow> open(String source) {
        return select("where source = ? and status in ('BUILDING', 'PROMOTED') order by id", source);
    }

    public List<Shadow> newest(long before, int limit) {
        return select("where id < ? order by id desc limit ?", before, limit);
    }

    private List<Shadow> select(String rest, Object... parameters) {
        return jdbc.sql(SELECT + rest).params(parameters).query(Shadows::read).list();
    }

    private static Shadow read(ResultSet row, int number) throws SQLException {
        String difference = row.getString("difference");
        return new Shadow(
                row.getLong("id"),
                row.getString("source"),
                row.getString("table_id"),
                row.getString("target"),
                row.getObject("asked_version", Integer.class),
                Mapping.parse(row.getString("mapping")),
                row.getObject("rule_version", Integer.class),
                Shadow.Status.valueOf(row.getString("state")),
                row.getString("started_by"),
                row.getTimestamp("started_at").toInstant(),
                difference == null ? null : JsonMapper.shared().readValue(difference, ShadowDifference.class));
    }
}
