package io.lazaret.store.gate;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.GateAction;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Trips and their effects. A trip, its pause, its alert and its audit entry come and go in one transaction. */
@Repository
public class Trips {
    private static final String ALERT_PREFIX = "GATE:";

    private final JdbcClient jdbc;
    private final LazaretProperties properties;
    private final Contracts contracts;
    private final Obstacles obstacles;
    private final Alerts alerts;
    private final Audit audit;

    Trips(
            JdbcClient jdbc,
            LazaretProperties properties,
            Contracts contracts,
            Obstacles obstacles,
            Alerts alerts,
            Audit audit) {
        this.jdbc = jdbc;
        this.properties = properties;
        this.contracts = contracts;
        this.obstacles = obstacles;
        this.alerts = alerts;
        this.audit = audit;
    }

    /** Whether an alert with this code ends with the release of a gate. */
    public static boolean ownsAlert(String code) {
        return code.startsWith(ALERT_PREFIX);
    }

    /** Every source and stream. */
    public SortedSet<String> sources() {
        return properties.sourcesAndStreams(contracts.current());
    }

    /** Pauses the source until a person releases it. The cause holds no payload. Joins the caller's transaction. */
    @Transactional
    public void pause(String source, String gate, String cause) {
        trip(source, gate, GateAction.PAUSE, cause);
    }

    /** Says whether it tripped: a gate that is open for the source already does not trip again. */
    @Transactional
    public boolean trip(String source, String gate, GateAction action, String cause) {
        Optional<Trip> opened = jdbc.sql(
                        "insert into gate_trip (gate, source, action, cause) values (?, ?, ?, ?) on conflict do nothing returning *")
                .params(gate, source, action.name(), cause)
                .query(Trip.class)
                .optional();
        opened.ifPresent(trip -> {
            obstruct(trip);
            alerts.raise(source, ALERT_PREFIX + gate, explanation(trip));
            audit.record(Audit.SYSTEM, "GATE_TRIPPED", "source:" + source, explanation(trip));
        });
        return opened.isPresent();
    }

    /** Brings sources that were added during a freeze under it. */
    @Transactional
    public void extendFreezes() {
        jdbc.sql("select * from gate_trip where released_at is null and action = 'FREEZE' for update")
                .query(Trip.class)
                .list()
                .forEach(this::obstruct);
    }

    /** Whether nothing at all may be published, not even a replay. */
    public boolean isFrozen() {
        return jdbc.sql("select exists (select from gate_trip where released_at is null and action = 'FREEZE')")
                .query(Boolean.class)
                .single();
    }

    @Transactional
    public Trip release(long id, String actor, String reason, Duration grace) {
        Trip trip = jdbc.sql("""
                        update gate_trip
                        set released_at = now(), released_by = ?, release_reason = ?, quiet_until = now() + make_interval(secs => ?)
                        where id = ? and released_at is null returning *""")
                .params(actor, reason, grace.toSeconds(), id)
                .query(Trip.class)
                .optional()
                .orElseThrow(() -> LazaretException.conflict(
                        "ALREADY_RELEASED",
                        "Trip %d has been released already, by %s. Nothing was changed."
                                .formatted(id, get(id).releasedBy())));
        jdbc.sql("delete from obstacle where component = ?")
                .param(component(trip))
                .update();
        alerts.clear(trip.source(), ALERT_PREFIX + trip.gate());
        audit.record(
                actor,
                "GATE_RELEASED",
                "source:" + trip.source(),
                "Gate %s, trip %d: %s".formatted(trip.gate(), id, reason));
        return trip;
    }

    public Trip get(long id) {
        return jdbc.sql("select * from gate_trip where id = ?")
                .param(id)
                .query(Trip.class)
                .optional()
                .orElseThrow(() -> LazaretException.notFound("UNKNOWN_TRIP", "There is no trip " + id + "."));
    }

    public Optional<Trip> latest(String source, String gate) {
        return jdbc.sql("select * from gate_trip where source = ? and gate = ? order by id desc limit 1")
                .params(source, gate)
                .query(Trip.class)
                .optional();
    }

    /** All that are open and then the last hundred released, each newest first. */
    public List<Trip> recent() {
        return jdbc.sql("""
                        (select * from gate_trip where released_at is null)
                        union all (select * from gate_trip where released_at is not null order by id desc limit 100)
                        order by released_at desc nulls first, id desc""").query(Trip.class).list();
    }

    private void obstruct(Trip trip) {
        Set<String> stopped = switch (trip.action()) {
            case PAUSE -> Set.of(trip.source());
            case FREEZE -> sources();
            case ALERT, ROLLBACK -> Set.of();
        };
        stopped.forEach(source -> obstacles.put(source, component(trip), Obstacle.Kind.PAUSE, explanation(trip)));
    }

    /** Each trip has its own, so releasing one leaves the pause of another in place. */
    private static String component(Trip trip) {
        return "gate." + trip.id();
    }

    private static String explanation(Trip trip) {
        String effect = switch (trip.action()) {
            case ALERT, ROLLBACK -> "Records keep flowing.";
            case PAUSE -> "Its records wait in Kafka.";
            case FREEZE -> "The records of every source wait in Kafka.";
        };
        return "Gate %s tripped for %s: %s. %s When the cause is dealt with, release trip %d."
                .formatted(trip.gate(), trip.source(), trip.cause().replaceFirst("\\.$", ""), effect, trip.id());
    }
}
