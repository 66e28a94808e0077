package io.lazaret.store.obstacle;

import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The obstacles of every source and stream. A component has at most one for each. */
@Repository
public class Obstacles {
    /** The component that halts a source or stream when the store is behind its topics. */
    public static final String STORE = "store";

    private final JdbcClient jdbc;

    Obstacles(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** An outage never takes the place of a pause or a halt, and a wait takes the place of nothing. */
    public void put(String source, String component, Obstacle.Kind kind, String cause) {
        jdbc.sql("""
                        insert into obstacle as o (source, component, kind, cause) values (?, ?, ?, ?)
                        on conflict (source, component) do update
                        set kind = excluded.kind, cause = excluded.cause, renewed_at = now(),
                            since = case when o.kind = excluded.kind then o.since else now() end
                        where excluded.kind not in ('OUTAGE', 'WAIT') or o.kind in (excluded.kind, 'WAIT')""").params(source, component, kind.name(), cause).update();
    }

    /** Says whether there was one. */
    public boolean remove(String source, String component, Obstacle.Kind kind) {
        return jdbc.sql("delete from obstacle where source = ? and component = ? and kind = ?")
                        .params(source, component, kind.name())
                        .update()
                > 0;
    }

    /** Whoever still fails says so every few seconds. */
    void removeLapsedOutage(String source, String component) {
        jdbc.sql(
                        "delete from obstacle where source = ? and component = ? and kind = 'OUTAGE' and renewed_at < now() - interval '15 s'")
                .params(source, component)
                .update();
    }

    public void bridgeHalts(String source) {
        jdbc.sql("update obstacle set kind = 'BRIDGED' where source = ? and kind = 'HALT'")
                .param(source)
                .update();
    }

    /** Gives the sources that had one. */
    public List<String> removeBridged(String component) {
        return jdbc.sql("delete from obstacle where component = ? and kind = 'BRIDGED' returning source")
                .param(component)
                .query((row, number) -> row.getString(1))
                .list();
    }

    public List<Obstacle> of(String source) {
        return jdbc.sql("select * from obstacle where source = ? order by since")
                .param(source)
                .query(Obstacle.class)
                .list();
    }

    public List<Obstacle> all() {
        return jdbc.sql("select * from obstacle order by since")
                .query(Obstacle.class)
                .list();
    }

    public boolean has(String source, String component, Obstacle.Kind kind) {
        return of(source).stream()
                .anyMatch(obstacle -> obstacle.component().equals(component) && obstacle.kind() == kind);
    }

    /** Whether its records must wait in the raw topic. */
    public boolean isPaused(String source) {
        return of(source).stream()
                .anyMatch(obstacle -> obstacle.kind() == Obstacle.Kind.PAUSE
                        || (obstacle.kind() == Obstacle.Kind.HALT
                                && obstacle.component().equals(STORE)));
    }
}
