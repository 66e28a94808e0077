package io.lazaret.store.source;

import io.lazaret.core.version.Lsn;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.SourceProperties;
import io.lazaret.platform.pg.Slot;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import java.sql.Connection;
import java.sql.SQLException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Stops a source whose continuity is lost or given up. None of it needs Kafka. */
@Component
public class SourceHalts {
    public static final String ALERT = "SOURCE_HALTED";

    private final LazaretProperties properties;
    private final SourceStates states;
    private final Obstacles obstacles;
    private final Alerts alerts;
    private final Audit audit;
    private final TransactionTemplate transaction;

    SourceHalts(
            LazaretProperties properties,
            SourceStates states,
            Obstacles obstacles,
            Alerts alerts,
            Audit audit,
            TransactionTemplate transaction) {
        this.properties = properties;
        this.states = states;
        this.obstacles = obstacles;
        this.alerts = alerts;
        this.audit = audit;
        this.transaction = transaction;
    }

    /** Keeps the first reason, unless a full sync has been asked for since. */
    public void halt(String source, String reason) {
        if (!obstacles.has(source, SourceStates.COMPONENT, Obstacle.Kind.HALT)) {
            record(Audit.SYSTEM, "SOURCE_HALTED", source, reason);
        }
    }

    /** Frees the source's disk first: if the store is down too, the missing slot halts the source later. */
    public void releaseSlot(String actor, String source, String reason) throws SQLException {
        SourceProperties settings = properties.source(source);
        try (Connection connection = settings.database().connect()) {
            new Slot(connection, properties.slotOf(source)).drop();
        }
        record(actor, "SLOT_RELEASED", source, "its slot was released: " + reason);
    }

    private void record(String actor, String action, String source, String reason) {
        String trusted = states.of(source)
                .map(SourceState::position)
                .map(position -> "Every change up to %s is in Kafka, and none after a gap."
                        .formatted(Lsn.format(position.lsn())))
                .orElse("Nothing has been published.");
        String cause = "Capture has halted, because %s. %s To go on, reload the source: lazaret sync %s --all"
                .formatted(reason, trusted, source);
        transaction.executeWithoutResult(status -> {
            obstacles.put(source, SourceStates.COMPONENT, Obstacle.Kind.HALT, cause);
            alerts.raise(source, ALERT, cause);
            audit.record(actor, action, "source:" + source, cause);
        });
    }
}
