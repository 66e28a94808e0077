package io.lazaret.store.erasure;

import io.lazaret.core.version.Version;
import io.lazaret.store.quarantine.Hash;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Where the replay worker asks the targets for their part in an erasure, and the sinks answer. */
@Repository
public class ErasureOrders {
    /** A target that has not done its part. */
    public record Open(String target, @Nullable String refusal) {}

    private record Owed(long erasureId, boolean removes) {}

    private final JdbcClient jdbc;
    private final ErasureBook book;

    ErasureOrders(JdbcClient jdbc, ErasureBook book) {
        this.jdbc = jdbc;
        this.book = book;
    }

    public void place(long erasureId, Set<String> targets, boolean removes) {
        jdbc.sql(
                        "insert into erasure_order (erasure_id, removes, target) select ?, ?, unnest(?::text[]) on conflict do nothing")
                .params(erasureId, removes, targets.toArray(String[]::new))
                .update();
    }

    public List<Open> open(long erasureId) {
        return jdbc.sql("select target, refusal from erasure_order where erasure_id = ? and not done order by target")
                .param(erasureId)
                .query(Open.class)
                .list();
    }

    /** Has the targets that refused try again. */
    public void renew(long erasureId) {
        jdbc.sql("update erasure_order set refusal = null where erasure_id = ?")
                .param(erasureId)
                .update();
    }

    /** What the reader of these partitions has not carried out yet. */
    public List<ErasureOrder> owed(String source, String target, Set<Integer> partitions) {
        return jdbc
                .sql("""
                        select erasure_id, removes from erasure_order join erasure e on e.id = erasure_id
                        where not done and target = ? and e.source = ? and refusal is null and not done_on @> ?::int[]
                            and status <> 'REJECTED' and not (removes and e.source in (select source from legally_held))
                        order by 1""")
                .params(target, source, partitions.toArray(Integer[]::new))
                .query(Owed.class)
                .list()
                .stream()
                .flatMap(owed -> book.criterion(owed.erasureId()).stream()
                        .map(criterion -> new ErasureOrder(
                                owed.erasureId(), owed.removes(), criterion.rows(), holdsOf(owed.erasureId()))))
                .toList();
    }

    private List<ErasureOrder.Hold> holdsOf(long erasureId) {
        return jdbc.sql(
                        "select key_hash, version, revision from erased_record join held_record on id = record_id where erasure_id = ? and receipt_key is null")
                .param(erasureId)
                .query((row, number) -> new ErasureOrder.Hold(
                        new Hash(row.getBytes(1)),
                        Version.fromBytes(row.getBytes(2)).withRevision(row.getInt(3))))
                .list();
    }

    /**
     * The reader of some partitions has carried out the order.
     *
     * @param all how many partitions there are
     */
    public void carriedOut(ErasureOrder order, String target, Set<Integer> partitions, int all, long rows) {
        jdbc.sql("""
                        update erasure_order set rows = rows + :rows, done_on = done_on || :partitions::int[],
                            done = not removes or (select count(distinct n) from unnest(done_on || :partitions::int[]) n) >= :all
                        where (erasure_id, target, removes) = (:id, :target, :removes) and not done""")
                .param("rows", rows)
                .param(
                        "partitions",
                        partitions.stream().mapToInt(Integer::intValue).toArray())
                .param("all", all)
                .param("id", order.erasureId())
                .param("target", target)
                .param("removes", order.removes())
                .update();
    }

    public void refused(ErasureOrder order, String target, String why) {
        jdbc.sql("update erasure_order set refusal = ? where (erasure_id, target, removes) = (?, ?, ?)")
                .params(why, order.erasureId(), target, order.removes())
                .update();
    }
}
