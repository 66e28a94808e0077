package io.lazaret.store.archive;

import com.google.common.util.concurrent.Uninterruptibles;
import io.lazaret.core.version.Version;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.store.position.ValidationProgress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** How much of each raw topic the archive holds without a hole, which is what lets it close another reader's gap. */
@Repository
public class Extents {
    /** The name of the archive among the readers and obstacles of a source. */
    public static final String COMPONENT = "archive";

    /** Stands for the end of a hole until a barrier has come after it. It is above every version. */
    private static final String UNKNOWN = "'\\xff'::bytea";

    private static final Duration POLL = Duration.ofMillis(100);

    private final JdbcClient jdbc;

    Extents(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /**
     * Joins the transaction that moves the archive's offsets. A stretch that does not follow the last one leaves a hole.
     *
     * @param barriers the highest in the stretch, by partition
     */
    public void extend(String source, TopicBatch stretch, Map<Integer, Version> barriers) {
        for (TopicBatch.Advance advance : stretch.advances()) {
            jdbc.sql("""
                    insert into archive_extent as e
                    values (:source, :partition, :topic, :from, :to, :barrier, case when :from > 0 then %1$s end)
                    on conflict (source, partition) do update
                    set topic_id = :topic, next_offset = :to, barrier = greatest(e.barrier, :barrier),
                        whole_from = case when (e.topic_id, e.next_offset) = (:topic, :from) then e.whole_from else :from end,
                        lost_through = case when (e.topic_id, e.next_offset) <> (:topic, :from) then %1$s
                                            when e.lost_through = %1$s and :barrier > e.barrier then :barrier
                                            else e.lost_through end""".formatted(UNKNOWN))
                    .param("source", source)
                    .param("partition", advance.partition())
                    .param("topic", stretch.topic().id())
                    .param("from", advance.from())
                    .param("to", advance.to())
                    .param(
                            "barrier",
                            barriers.getOrDefault(advance.partition(), Version.ORIGIN)
                                    .toBytes())
                    .update();
        }
    }

    /** A segment with this end and barrier is gone. */
    void cut(String source, Offsets end, Version barrier) {
        for (int partition = 0; partition < end.next().size(); partition++) {
            jdbc.sql("""
                    update archive_extent set lost_through = greatest(lost_through, ?),
                        whole_from = case when topic_id = ? then greatest(whole_from, ?) else whole_from end
                    where source = ? and partition = ?""")
                    .params(barrier.toBytes(), end.topicId(), end.of(partition), source, partition)
                    .update();
        }
    }

    Version highestBarrier(String source) {
        return jdbc.sql("select barrier from archive_extent where source = ? order by barrier desc limit 1")
                .param(source)
                .query((row, number) -> Version.fromBytes(row.getBytes(1)))
                .single();
    }

    /** Whether the archive lacks nothing that came after this barrier, as far as it has read. */
    public boolean isWholeFrom(String source, Version barrier) {
        return jdbc.sql("select not exists (select from archive_extent where source = ? and lost_through >= ?)")
                .params(source, barrier.toBytes())
                .query(Boolean.class)
                .single();
    }

    /** Where the archive ends, if it lacks nothing from this place up to there. */
    Optional<Offsets> endFrom(String source, Offsets place) {
        return jdbc.sql("""
        select ?::text, greatest(e.next_offset, p.place)
        from unnest(?::bigint[]) with ordinality p (place, number)
        left join archive_extent e on (e.source, e.topic_id, e.partition) = (?, ?, p.number - 1)
        where coalesce(e.whole_from, 0) <= p.place order by p.number""")
                .params(place.topicId(), place.array(), source, place.topicId())
                .query(Offsets::read)
                .filter(end -> end.next().size() == place.next().size());
    }

    /** Empty for a reader that has not begun, or that keeps its offsets in a target. */
    public Optional<Offsets> offsetsOf(String component, String source) {
        return jdbc.sql("select topic_id, next_offset from reader_offset where reader = ? order by partition")
                .param(component + "." + source)
                .query(Offsets::read);
    }

    /** Says whether the archive has come this far. If not, it is asked to write what it has read without waiting for more. */
    public boolean demand(String source, Offsets place) {
        if (offsetsOf(COMPONENT, source)
                .filter(reached -> reached.hasReached(place))
                .isPresent()) {
            return true;
        }
        jdbc.sql(
                        "insert into archive_demand values (?, now() + interval '2 seconds') on conflict (source) do update set until = excluded.until")
                .param(source)
                .update();
        return false;
    }

    /** Waits until the archive has all that validation has seen, and says whether it came so far. */
    public boolean awaitNewest(String source, Duration patience) {
        Optional<Offsets> newest = offsetsOf(ValidationProgress.COMPONENT, source);
        long deadline = System.nanoTime() + patience.toNanos();
        while (newest.isPresent() && !demand(source, newest.get())) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
        return true;
    }

    public boolean isDemanded(String source) {
        return jdbc.sql("select exists (select from archive_demand where source = ? and until > now())")
                .param(source)
                .query(Boolean.class)
                .single();
    }
}
