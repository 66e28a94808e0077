package io.lazaret.store.schema;

import io.lazaret.core.schema.TableName;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.sync.Reloads;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** The tables that are halted in a target, because somebody has altered them there. */
@Repository
public class AlteredTables {
    /** The code of the alert, and of the records that the target refuses meanwhile. */
    public static final String CODE = "TARGET_ALTERED";

    /** The difference is in sentences, with the SQL that undoes it. */
    public record Altered(String target, TableName table, String difference) {
        public String cause() {
            return "%s was altered by hand in %s, which holds its changes until it is put back. %s"
                    .formatted(table, target, difference);
        }

        String alert() {
            return CODE + ":" + target + ":" + table;
        }
    }

    private final JdbcClient jdbc;
    private final Alerts alerts;
    private final Reloads reloads;
    private final LazaretProperties properties;

    AlteredTables(JdbcClient jdbc, Alerts alerts, Reloads reloads, LazaretProperties properties) {
        this.jdbc = jdbc;
        this.alerts = alerts;
        this.reloads = reloads;
        this.properties = properties;
    }

    /** Takes all that differ in one target. A table that no longer does is synced, since it may have lost values. */
    @Transactional
    public void report(String source, String target, Map<TableName, String> differences) {
        List<Altered> before = jdbc.sql(
                        "delete from altered_table where source = ? and target = ? returning table_id, difference")
                .params(source, target)
                .query((row, number) -> new Altered(target, TableName.parse(row.getString(1)), row.getString(2)))
                .list();
        for (Altered was : before) {
            if (!differences.containsKey(was.table())) {
                alerts.clear(source, was.alert());
                reloads.require(source, was.table(), "a table was put back in " + target);
            }
        }
        differences.forEach((table, difference) -> {
            jdbc.sql("insert into altered_table values (?, ?, ?, ?) on conflict do nothing")
                    .params(source, target, table.id(), difference)
                    .update();
            var altered = new Altered(target, table, difference);
            alerts.raise(source, altered.alert(), altered.cause());
        });
    }

    public List<Altered> of(String source) {
        return jdbc
                .sql("select target, table_id, difference from altered_table where source = ? order by 2, 1")
                .param(source)
                .query((row, number) ->
                        new Altered(row.getString(1), TableName.parse(row.getString(2)), row.getString(3)))
                .list()
                .stream()
                .filter(altered -> properties.targetsOf(source, altered.table()).contains(altered.target()))
                .toList();
    }
}
