package io.lazaret.sink.postgres;

import io.lazaret.core.schema.TableName;
import io.lazaret.core.version.Version;
import io.lazaret.platform.pg.Sql;
import io.lazaret.sink.atomic.Commit;
import io.lazaret.sink.atomic.Parcel;
import io.lazaret.sink.atomic.Stage;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One source's share of {@code lazaret.parcels}. */
final class PostgresStage implements Stage {
    private static final int PARCELS_AT_ONCE = 32;
    private static final int HOLDS_AT_ONCE = 1000;

    private final Session session;
    private final String source;
    private final Runnable afterRollback;

    PostgresStage(Session session, String source, Runnable afterRollback) {
        this.session = session;
        this.source = source;
        this.afterRollback = afterRollback;
    }

    @Override
    public Map<Integer, Reach> reaches() {
        var reaches = new HashMap<Integer, Reach>();
        session.sql("select number, barrier, due from lazaret.staged_partitions where source = ?", source)
                .query(row -> {
                    reaches.put(
                            row.getInt(1),
                            new Reach(Commit.fromBytes(row.getBytes(2)), Commit.fromBytes(row.getBytes(3))));
                });
        return reaches;
    }

    @Override
    public void reach(int partition, Reach reach) {
        session.sql(
                        """
                insert into lazaret.staged_partitions values (?, ?, ?, ?)
                on conflict (source, number) do update set barrier = excluded.barrier, due = excluded.due""",
                        source,
                        partition,
                        reach.barrier().toBytes(),
                        reach.due().toBytes())
                .update();
    }

    @Override
    public void add(List<Parcel> parcels) {
        for (Parcel parcel : parcels) {
            session.sql(
                            "insert into lazaret.parcels (source, partition, first_due, last_due, content) values (?, ?, ?, ?, ?)",
                            source,
                            parcel.partition(),
                            parcel.first().toBytes(),
                            parcel.last().toBytes(),
                            parcel.content())
                    .update();
        }
    }

    @Override
    public void lock() {
        session.sql("select from pg_advisory_xact_lock(hashtext('lazaret publication'), hashtext(?))", source)
                .query(row -> {});
    }

    @Override
    public List<Long> dueBy(Commit commit) {
        return ids(
                "select id from lazaret.parcels where source = ? and first_due <= ? order by id + 0",
                source,
                commit.toBytes());
    }

    @Override
    public Optional<Commit> endOfEarliest(int parcels) {
        return session.sql("""
                select last_due from (select last_due from lazaret.parcels where source = ? order by first_due limit ?) earliest
                order by 1 desc limit 1""", source, parcels)
                .query((row, number) -> Commit.fromBytes(row.getBytes(1)))
                .optional();
    }

    @Override
    public Map<Integer, Long> lastIds(int partitions) {
        var ids = new HashMap<Integer, Long>();
        session.sql(
                        "select p, (select max(id) from lazaret.parcels where source = ? and partition = p) from generate_series(0, ?) p",
                        source,
                        partitions - 1)
                .query(row -> {
                    ids.put(row.getInt(1), row.getLong(2));
                });
        return ids;
    }

    @Override
    public List<Long> idsAfter(int partition, long id) {
        return ids(
                "select id from lazaret.parcels where source = ? and partition = ? and id > ? order by id limit ?",
                source,
                partition,
                id,
                PARCELS_AT_ONCE);
    }

    private List<Long> ids(String query, Object... parameters) {
        return session.sql(query, parameters)
                .query((row, number) -> row.getLong(1))
                .list();
    }

    @Override
    public Optional<Parcel> get(long id) {
        return session.sql("select partition, first_due, last_due, content from lazaret.parcels where id = ?", id)
                .query((row, number) -> new Parcel(
                        row.getInt(1),
                        Commit.fromBytes(row.getBytes(2)),
                        Commit.fromBytes(row.getBytes(3)),
                        row.getBytes(4)))
                .optional();
    }

    @Override
    public void published(long id, @Nullable Commit rest) {
        (rest == null
                        ? session.sql("delete from lazaret.parcels where id = ?", id)
                        : session.sql("update lazaret.parcels set first_due = ? where id = ?", rest.toBytes(), id))
                .update();
    }

    @Override
    public <T> Optional<T> searchNewHolds(Function<List<StandingHold>, Optional<T>> question) {
        // now() is the transaction's start, and a sync's rows have their floor's version, but for its last four bytes.
        session.execute("""
                declare new_holds cursor for
                select t.table_id, h.key_id, h.version, h.key_hash from lazaret.tables t join lazaret.held_keys h on h.table_number = t.number
                where t.source = %s and h.held_at = now() and not exists (
                    select from lazaret.syncs s where s.table_number = t.number and substr(s.floor, 1, 16) = substr(h.version, 1, 16))
                order by h.version""".formatted(Sql.literal(source)));
        Optional<T> answer = Optional.empty();
        while (answer.isEmpty()) {
            List<StandingHold> holds = session.sql("fetch %d from new_holds".formatted(HOLDS_AT_ONCE))
                    .query((row, number) -> new StandingHold(
                            TableName.parse(row.getString(1)),
                            row.getString(2),
                            Version.fromBytes(row.getBytes(3)),
                            row.getBytes(4)))
                    .list();
            if (holds.isEmpty()) {
                break;
            }
            answer = question.apply(holds);
        }
        return answer;
    }

    @Override
    public void commit() throws SQLException {
        session.commit();
    }

    @Override
    public void rollBack() throws SQLException {
        session.connection().rollback();
        afterRollback.run();
    }
}
