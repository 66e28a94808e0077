package io.lazaret.store.witness;

import com.google.common.collect.Sets;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.alert.Alerts;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.store.source.SourceHalts;
import io.lazaret.store.source.SourceState;
import io.lazaret.store.source.SourceStates;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Halts every source and stream when the store has lost some of its past, until a person lets each go on. Validation then
 * reads on from the store's offsets, which builds quarantine and the counts again. What people did meanwhile is gone.
 */
@Component
class LostTime {
    private static final String ALERT = "STORE_BEHIND";

    /** More than the syncs that the lost time can have had. */
    private static final long SKIPPED_SYNC_IDS = 1_000_000;

    private final LazaretProperties properties;
    private final Contracts contracts;
    private final SourceStates states;
    private final SourceHalts halts;
    private final Obstacles obstacles;
    private final Alerts alerts;
    private final Audit audit;
    private final JdbcClient jdbc;

    LostTime(
            LazaretProperties properties,
            Contracts contracts,
            SourceStates states,
            SourceHalts halts,
            Obstacles obstacles,
            Alerts alerts,
            Audit audit,
            JdbcClient jdbc) {
        this.properties = properties;
        this.contracts = contracts;
        this.states = states;
        this.halts = halts;
        this.obstacles = obstacles;
        this.alerts = alerts;
        this.audit = audit;
        this.jdbc = jdbc;
    }

    /** Joins the caller's transaction. */
    void haltEverything(Instant storeTime) {
        String loss = "The store is behind its topics: it knows nothing after %s."
                .formatted(storeTime.truncatedTo(ChronoUnit.SECONDS));
        audit.record(Audit.SYSTEM, "STORE_FOUND_BEHIND", "store", loss);
        // The topics still have markers of the lost syncs, and no new sync may take one for its own.
        jdbc.sql("select setval(ids, nextval(ids) + ?) from pg_get_serial_sequence('table_sync', 'id') ids")
                .param(SKIPPED_SYNC_IDS)
                .query(row -> {});
        for (String source : properties.sources().keySet()) {
            if (states.of(source)
                    .filter(state -> state.phase() == SourceState.Phase.RETIRED)
                    .isEmpty()) {
                halt(source, loss, "reload the source");
                halts.halt(source, "the store is behind its topics");
            }
        }
        for (String stream :
                Sets.union(properties.streams().keySet(), contracts.latest().streams())) {
            halt(stream, loss, "accept the stream's gap");
        }
    }

    private void halt(String source, String loss, String remedy) {
        String cause =
                "%s Records wait in Kafka. Repeat the erasures and revocations that were made since, and then %s."
                        .formatted(loss, remedy);
        obstacles.put(source, Obstacles.STORE, Obstacle.Kind.HALT, cause);
        alerts.raise(source, ALERT, cause);
    }

    /** For those whose full sync has been asked for, or whose gap was accepted. */
    void releaseAccepted() {
        obstacles.removeBridged(Obstacles.STORE).forEach(source -> alerts.clear(source, ALERT));
    }
}
