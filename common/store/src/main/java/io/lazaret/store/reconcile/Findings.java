package io.lazaret.store.reconcile;

import io.lazaret.core.erasure.Erased;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.platform.pg.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.json.JsonMapper;

/** What reconciliations have found. Keys and days are payload, so they are sealed. */
@Repository
public class Findings {
    private static final JsonMapper JSON = new JsonMapper();

    /** A difference as it is kept. */
    public record Listed(long id, TableName table, String target, Difference difference) {}

    private final JdbcClient jdbc;
    private final Keyring keyring;

    Findings(JdbcClient jdbc, Keyring keyring) {
        this.jdbc = jdbc;
        this.keyring = keyring;
    }

    /** For a reconciliation that begins again. */
    public void forget(long id) {
        for (String table :
                List.of("reconciliation_leg", "canary", "reconciliation_finding", "reconciliation_difference")) {
            jdbc.sql("delete from " + table + " where reconciliation_id = ?")
                    .param(id)
                    .update();
        }
    }

    /** Takes erased keys off the lists of a source's reconciliations. Their counts stay. */
    public void erase(String source, Erased erased) {
        for (long id : jdbc.sql("select id from reconciliation where source = ?")
                .param(source)
                .query((row, number) -> row.getLong(1))
                .list()) {
            long[] covered = select(id, "true").stream()
                    .filter(listed ->
                            erased.covers(listed.table(), listed.difference().key()))
                    .mapToLong(Listed::id)
                    .toArray();
            if (covered.length > 0) {
                jdbc.sql("delete from reconciliation_difference where reconciliation_id = ? and id = any(?)")
                        .params(id, covered)
                        .update();
            }
        }
    }

    public void addLegs(long id, List<Leg> legs) {
        jdbc.sql("""
                        insert into reconciliation_leg
                        select ?, place, stage, lsn from unnest(?::text[], ?::text[]) with ordinality leg (stage, lsn, place)""")
                .params(
                        id,
                        legs.stream().map(Leg::stage).toArray(String[]::new),
                        legs.stream().map(Leg::lsn).toArray(String[]::new))
                .update();
    }

    public List<Leg> legs(long id) {
        return jdbc.sql("select stage, lsn from reconciliation_leg where reconciliation_id = ? order by place")
                .param(id)
                .query(Leg.class)
                .list();
    }

    public void add(long id, Finding finding, List<Difference> differences) {
        jdbc.sql("insert into reconciliation_finding values (?, ?, ?, ?)")
                .params(id, finding.table(), finding.target(), seal(id, finding))
                .update();
        jdbc.sql("""
                        insert into reconciliation_difference (reconciliation_id, table_id, target, kind, explanation, columns, record_id, sealed_key)
                        select ?, ?, ?, kind, explanation, array(select json_array_elements_text(columns)), record_id, sealed_key
                        from unnest(?::text[], ?::text[], ?::text[]::json[], ?::bigint[], ?::bytea[]) d (kind, explanation, columns, record_id, sealed_key)""")
                .params(
                        id,
                        finding.table(),
                        finding.target(),
                        differences.stream().map(each -> each.kind().name()).toArray(String[]::new),
                        differences.stream()
                                .map(each -> each.explanation().name())
                                .toArray(String[]::new),
                        differences.stream()
                                .map(each -> JSON.writeValueAsString(each.columns()))
                                .toArray(String[]::new),
                        differences.stream().map(Difference::recordId).toArray(Long[]::new),
                        differences.stream()
                                .map(each -> seal(id, parts(each.key())))
                                .toArray(byte[][]::new))
                .update();
    }

    public List<Finding> of(long id) {
        return jdbc.sql(
                        "select sealed_finding from reconciliation_finding where reconciliation_id = ? order by table_id, target")
                .param(id)
                .query((row, number) -> open(id, row.getBytes(1), Finding.class))
                .list();
    }

    public List<Listed> differences(long id, @Nullable Explanation explanation, long after, int limit) {
        return select(
                id,
                "explanation = coalesce(?, explanation) and id > ? order by id limit ?",
                explanation == null ? null : explanation.name(),
                after,
                limit);
    }

    /** In any target. */
    public List<Row> unexplainedKeys(long id, TableName table) {
        return select(id, "explanation = 'UNEXPLAINED' and table_id = ?", table.id()).stream()
                .map(listed -> listed.difference().key())
                .toList();
    }

    private List<Listed> select(long id, String rest, @Nullable Object... parameters) {
        return jdbc.sql("select * from reconciliation_difference where reconciliation_id = ? and " + rest)
                .param(id)
                .params(parameters)
                .query((row, number) -> {
                    String[][] key = open(id, row.getBytes("sealed_key"), String[][].class);
                    return new Listed(
                            row.getLong("id"),
                            TableName.parse(row.getString("table_id")),
                            row.getString("target"),
                            new Difference(
                                    new Row(List.of(key[0]), key[1]),
                                    Difference.Kind.valueOf(row.getString("kind")),
                                    Explanation.valueOf(row.getString("explanation")),
                                    Sql.texts(row, "columns"),
                                    row.getObject("record_id", Long.class)));
                })
                .list();
    }

    private static List<List<String>> parts(Row key) {
        return List.of(key.names(), key.names().stream().map(key::value).toList());
    }

    private byte[] seal(long id, Object value) {
        return keyring.seal(JSON.writeValueAsBytes(value), identity(id));
    }

    private <T> T open(long id, byte[] sealed, Class<T> type) {
        return JSON.readValue(keyring.open(sealed, identity(id)), type);
    }

    private static String identity(long id) {
        return "reconciliation/1/" + id;
    }
}
