package io.lazaret.store.schema;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.Decision;
import io.lazaret.core.schema.ShapeChange;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.platform.pg.Sql;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.schema.SchemaChange.Status;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Schema changes and their moves. Callers bring the transaction, and lock a change before any of its records. */
@Repository
public class SchemaChanges {
    private static final String SELECT = """
            select c.*, (select id from held_group g where (g.source, g.table_id, g.rule_version) = (c.source, c.after_table, 'schema-' || c.id)) as group_id
            from schema_change c
            """;

    private final JdbcClient jdbc;
    private final SchemaRegistry schemas;
    private final Alerts alerts;
    private final Audit audit;

    SchemaChanges(JdbcClient jdbc, SchemaRegistry schemas, Alerts alerts, Audit audit) {
        this.jdbc = jdbc;
        this.schemas = schemas;
        this.alerts = alerts;
        this.audit = audit;
    }

    SchemaChange open(String source, ShapeChange change, String owner) {
        SchemaChange opened = get(jdbc.sql("""
                        insert into schema_change (source, kind, since, before_table, before_version, after_table, after_version, owner)
                        values (?, ?, ?, ?, ?, ?, ?, ?) returning id""")
                .params(
                        source,
                        change.kind().name(),
                        change.since().toBytes(),
                        change.before().table().id(),
                        change.before().version(),
                        change.after().table().id(),
                        change.after().version(),
                        owner)
                .query(Long.class)
                .single());
        audit.record(
                Audit.SYSTEM,
                "SCHEMA_CHANGE_SEEN",
                opened.subject(),
                "%s.%s: %s".formatted(source, opened.table(), change.summary()));
        return opened;
    }

    void alertOf(SchemaChange opened) {
        String meanwhile = opened.change().kind() == ShapeChange.Kind.TABLE_DROPPED
                ? "The targets keep its last rows"
                : "Its later changes are held";
        alerts.raise(
                opened.source(),
                opened.alert(),
                "%s: %s. %s until schema change %d is approved. Its owner is %s."
                        .formatted(opened.table(), opened.change().summary(), meanwhile, opened.id(), opened.owner()));
    }

    public void approve(SchemaChange locked, Decision decision, String reason, String actor) {
        List<Decision.ColumnChoice> columns = decision.columns();
        jdbc.sql("""
                update schema_change set status = 'APPROVED', choice = ?, column_names = ?, column_choices = ?, column_tos = ?,
                  reason = ?, decided_by = ?, decided_at = now()
                where id = ?""")
                .params(
                        decision.choice().name(),
                        columns.stream().map(Decision.ColumnChoice::name).toArray(String[]::new),
                        columns.stream().map(column -> column.choice().name()).toArray(String[]::new),
                        columns.stream().map(Decision.ColumnChoice::to).toArray(String[]::new),
                        reason,
                        actor,
                        locked.id())
                .update();
        audit.record(
                actor, "SCHEMA_CHANGE_APPROVED", locked.subject(), "%s. %s".formatted(decision.describe(), reason));
    }

    /** Hands it to the targets. A name that they give up starts afresh if a table takes it again. */
    public void beginMigration(SchemaChange locked) {
        jdbc.sql("update schema_change set status = 'MIGRATING', migrating_at = clock_timestamp() where id = ?")
                .param(locked.id())
                .update();
        if (locked.change().kind() != ShapeChange.Kind.SHAPE) {
            jdbc.sql("delete from shape_seen where source = ? and table_id = ?")
                    .params(locked.source(), locked.table().id())
                    .update();
        }
    }

    /** Lets the table flow again. */
    public void release(SchemaChange locked) {
        jdbc.sql("update schema_change set status = 'REPLAYING', released_at = now() where id = ?")
                .param(locked.id())
                .update();
        alerts.clear(locked.source(), locked.alert());
        audit.record(Audit.SYSTEM, "SCHEMA_CHANGE_RELEASED", locked.subject(), "Its table flows again.");
    }

    public void finish(SchemaChange locked) {
        jdbc.sql("update schema_change set status = 'DONE' where id = ?")
                .param(locked.id())
                .update();
    }

    /** For the transaction that holds records for these changes, which may have been released since it asked. */
    public void noteHeld(Collection<Long> ids) {
        ids.stream()
                .distinct()
                .sorted()
                .forEach(id -> jdbc.sql(
                                "update schema_change set status = replace(status, 'DONE', 'REPLAYING') where id = ?")
                        .param(id)
                        .update());
    }

    /** The change's records that wait, and that no repair has taken up since the release. */
    public long[] unreplayed(SchemaChange change, int limit) {
        return jdbc
                .sql("""
                        select id from held_record r where group_id = ?::int and status = 'QUARANTINED' and not exists (
                          select from repair_member where record_id = r.id and added_at >= (select released_at from schema_change where id = ?))
                        order by id limit ?""")
                .param(change.groupId())
                .params(change.id(), limit)
                .query((row, number) -> row.getLong(1))
                .list()
                .stream()
                .mapToLong(Long::longValue)
                .toArray();
    }

    public SchemaChange get(long id) {
        return select("where id = ?", id).stream()
                .findFirst()
                .orElseThrow(() -> LazaretException.notFound(
                        "UNKNOWN_SCHEMA_CHANGE", "There is no schema change %d.".formatted(id)));
    }

    public SchemaChange lock(long id) {
        jdbc.sql("select from schema_change where id = ? for no key update")
                .param(id)
                .query()
                .listOfRows();
        return get(id);
    }

    /** Ask after reading the records: capture stores a change before it publishes any of its rows. */
    public HeldTables holding(String source) {
        return new HeldTables(unfinished(source).stream()
                .filter(change -> change.status().holdsRecords())
                .toList());
    }

    public List<SchemaChange> unfinished(String source) {
        return select("where source = ? and status <> 'DONE' order by id", source);
    }

    /** Those that wait for Lazaret and not for a person. */
    public List<SchemaChange> underWay() {
        return select("where status <> 'DONE' and status <> 'PENDING' order by id");
    }

    /** Those that the targets must have taken, in their order, apart from the given ones. */
    public List<SchemaChange> migrations(String source, Collection<Long> known) {
        return select(
                "where source = ? and migrating_at is not null and id <> all (?) order by migrating_at",
                source,
                known.toArray(Long[]::new));
    }

    public List<SchemaChange> newest(@Nullable Status status, long before, int limit) {
        return select(
                "where id < ? and ? in ('', status) order by id desc limit ?",
                before,
                status == null ? "" : status.name(),
                limit);
    }

    private List<SchemaChange> select(String rest, Object... parameters) {
        return jdbc.sql(SELECT + rest).params(parameters).query(this::read).list();
    }

    private SchemaChange read(ResultSet row, int number) throws SQLException {
        String source = row.getString("source");
        var change = new ShapeChange(
                ShapeChange.Kind.valueOf(row.getString("kind")),
                Version.fromBytes(row.getBytes("since")),
                schemas.get(source, TableName.parse(row.getString("before_table")), row.getInt("before_version")),
                schemas.get(source, TableName.parse(row.getString("after_table")), row.getInt("after_version")));
        return new SchemaChange(
                row.getLong("id"),
                source,
                change,
                row.getString("owner"),
                Status.valueOf(row.getString("status")),
                row.getTimestamp("seen_at").toInstant(),
                row.getString("choice") == null ? null : approval(row),
                row.getObject("group_id", Integer.class));
    }

    private static SchemaChange.Approval approval(ResultSet row) throws SQLException {
        List<String> names = Sql.texts(row, "column_names");
        List<String> fates = Sql.texts(row, "column_choices");
        var tos = (String[]) row.getArray("column_tos").getArray();
        var decision = new Decision(
                Decision.Choice.valueOf(row.getString("choice")),
                IntStream.range(0, names.size())
                        .mapToObj(i ->
                                new Decision.ColumnChoice(names.get(i), Decision.Fate.valueOf(fates.get(i)), tos[i]))
                        .toList());
        return new SchemaChange.Approval(
                decision,
                row.getString("reason"),
                row.getString("decided_by"),
                row.getTimestamp("decided_at").toInstant());
    }
}
