package io.lazaret.store.erasure;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.platform.pg.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.json.JsonMapper;

/** Erasures from their request to their receipt. Callers bring the transaction, and lock an erasure before they change it. */
@Repository
public class ErasureBook {
    private static final JsonMapper JSON = new JsonMapper();

    private static final String SELECT = """
            select *, (select coalesce(json_agg(t order by target), '[]') from (
                select target, max(rows) filter (where done and not removes) as found, max(rows) filter (where done and removes) as removed
                from erasure_order where erasure_id = e.id group by target) t) as targets
            from erasure e
            """;

    private final JdbcClient jdbc;
    private final Keyring keyring;

    ErasureBook(JdbcClient jdbc, Keyring keyring) {
        this.jdbc = jdbc;
        this.keyring = keyring;
    }

    public Erasure open(
            String source, Erasure.Kind kind, Criterion criterion, String digest, String reason, String actor) {
        long id = jdbc.sql(
                        "insert into erasure (source, kind, tables, digest, reason, requested_by) values (?, ?, '{}', ?, ?, ?) returning id")
                .params(source, kind.name(), digest, reason, actor)
                .query(Long.class)
                .single();
        setCriterion(id, criterion);
        return get(id);
    }

    public void setCriterion(long id, Criterion criterion) {
        update(
                id,
                "sealed_criterion = ?, tables = ?",
                keyring.seal(criterion.toBytes(), identity(id)),
                criterion.tables().toArray(String[]::new));
    }

    /** Empty once the erasure has ended. */
    public Optional<Criterion> criterion(long id) {
        return jdbc.sql("select sealed_criterion from erasure where id = ? and sealed_criterion is not null")
                .param(id)
                .query((row, number) -> Criterion.fromBytes(keyring.open(row.getBytes(1), identity(id))))
                .optional();
    }

    public Erasure get(long id) {
        return select("where id = ?", id).stream()
                .findFirst()
                .orElseThrow(
                        () -> LazaretException.notFound("UNKNOWN_ERASURE", "There is no erasure %d.".formatted(id)));
    }

    public Erasure lock(long id) {
        jdbc.sql("select from erasure where id = ? for no key update")
                .param(id)
                .query()
                .listOfRows();
        return get(id);
    }

    public List<Erasure> newest(long before, int limit) {
        return select("where id < ? order by id desc limit ?", before, limit);
    }

    /** Those that the worker must bring on. An approved one waits until every process knows its marks. */
    public List<Erasure> atWork() {
        return select(
                "where status in ('PREVIEWING', 'ERASING') and (decided_at is null or decided_at < now() - ? * interval '1 millisecond') order by id",
                2 * ErasureMarks.LAG.toMillis());
    }

    public boolean isSearched(long id) {
        return jdbc.sql("select searched from erasure where id = ?")
                .param(id)
                .query(Boolean.class)
                .single();
    }

    public void searched(long id) {
        update(id, "searched = true");
    }

    public void found(long id, Traces traces) {
        update(id, "found = ?::jsonb", JSON.writeValueAsString(traces));
    }

    public void removed(Erasure erasure, Traces more) {
        update(
                erasure.id(),
                "removed = ?::jsonb",
                JSON.writeValueAsString(Objects.requireNonNullElse(erasure.removed(), Traces.NONE)
                        .plus(more)));
    }

    public void move(long id, Erasure.State status, @Nullable String cause) {
        update(id, "status = ?, cause = ?::text", status.name(), cause);
    }

    public void approve(long id, String approver) {
        update(
                id,
                "status = 'ERASING', searched = false, removed = ?::jsonb, decided_by = ?, decided_at = clock_timestamp()",
                JSON.writeValueAsString(Traces.NONE),
                approver);
    }

    public void reject(long id, String actor) {
        update(id, "decided_by = ?, decided_at = now()", actor);
        end(id, Erasure.State.REJECTED, List.of());
    }

    public void end(long id, Erasure.State status, List<Erasure.Leftover> left) {
        update(
                id,
                "status = ?, leftovers = ?::jsonb, cause = null, sealed_criterion = null, finished_at = now()",
                status.name(),
                JSON.writeValueAsString(left));
    }

    private void update(long id, String changes, @Nullable Object... values) {
        jdbc.sql("update erasure set " + changes + " where id = ?")
                .params(values)
                .param(id)
                .update();
    }

    private List<Erasure> select(String rest, Object... parameters) {
        return jdbc.sql(SELECT + rest)
                .params(parameters)
                .query(ErasureBook::read)
                .list();
    }

    private static Erasure read(ResultSet row, int number) throws SQLException {
        return new Erasure(
                row.getLong("id"),
                row.getString("source"),
                Erasure.Kind.valueOf(row.getString("kind")),
                Sql.texts(row, "tables"),
                row.getString("digest"),
                row.getString("reason"),
                row.getString("requested_by"),
                row.getTimestamp("requested_at").toInstant(),
                Erasure.State.valueOf(row.getString("status")),
                row.getString("cause"),
                row.getString("decided_by"),
                Sql.instantOrNull(row, "decided_at"),
                Sql.instantOrNull(row, "finished_at"),
                traces(row.getString("found")),
                traces(row.getString("removed")),
                List.of(JSON.readValue(row.getString("targets"), Erasure.TargetRows[].class)),
                List.of(JSON.readValue(row.getString("leftovers"), Erasure.Leftover[].class)));
    }

    private static @Nullable Traces traces(@Nullable String stored) {
        return stored == null ? null : JSON.readValue(stored, Traces.class);
    }

    private static String identity(long id) {
        return "erasure/1/" + id;
    }
}
