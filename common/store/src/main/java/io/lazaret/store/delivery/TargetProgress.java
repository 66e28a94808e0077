package io.lazaret.store.delivery;

import io.lazaret.core.event.Barrier;
import io.lazaret.core.version.Version;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** How far each target has come with each source. */
@Repository
public class TargetProgress {
    /** The target has every streamed change up to this version, which the source had committed by this time. */
    public record Position(String target, Version version, Instant completeThrough) {}

    private final JdbcClient jdbc;

    TargetProgress(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** What a target's readers are called among a source's obstacles. */
    public static String componentOf(String target) {
        return "sink." + target;
    }

    /** Never moves a target back. Its pace is measured anew after a stall, which says nothing about how fast it drains. */
    public void record(String target, Barrier barrier) {
        jdbc.sql("""
                insert into target_progress as p (source, target, version, complete_through) values (?, ?, ?, ?)
                on conflict (source, target) do update
                set version = greatest(p.version, excluded.version),
                    complete_through = greatest(p.complete_through, excluded.complete_through),
                    moved_at = now(),
                    (covered_seconds, spent_seconds) = (
                        select case when stalled then 0 else faded(p.covered_seconds, pause) + extract(epoch from step) end,
                               case when stalled then 0 else faded(p.spent_seconds, pause) + extract(epoch from pause) end
                        from (select now() - p.moved_at, greatest(excluded.complete_through - p.complete_through, '0')) t (pause, step),
                            lateral (select pause - step > interval '15 seconds' as stalled) s)
                where excluded.version > p.version or excluded.complete_through > p.complete_through""")
                .params(
                        barrier.source(),
                        target,
                        barrier.version().toBytes(),
                        barrier.through().atOffset(ZoneOffset.UTC))
                .update();
    }

    public Optional<Version> versionOf(String target, String source) {
        return of(source).stream()
                .filter(position -> position.target().equals(target))
                .map(Position::version)
                .findFirst();
    }

    public List<Position> of(String source) {
        return jdbc.sql(
                        "select target, version, complete_through from target_progress where source = ? order by target")
                .param(source)
                .query((row, number) -> new Position(
                        row.getString(1),
                        Version.fromBytes(row.getBytes(2)),
                        row.getTimestamp(3).toInstant()))
                .list();
    }
}
