package io.lazaret.capture.source;

import io.lazaret.capture.catalog.Publication;
import io.lazaret.capture.context.CaptureStores;
import io.lazaret.capture.context.Discontinuity;
import io.lazaret.core.version.Lsn;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.pg.Slot;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.lease.Lease;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.source.Position;
import io.lazaret.store.source.SourceHalts;
import io.lazaret.store.source.SourceState;
import io.lazaret.store.source.SourceStates;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Finds the position from which a source's stream goes on, or gives it a slot and a new epoch. */
record Opening(String source, LazaretProperties properties, CaptureStores stores, Lease lease, Continuity continuity) {

    Position open(Connection connection) throws SQLException {
        Optional<SourceState> state = stores.states().of(source);
        var slot = new Slot(connection, properties.slotOf(source));
        if (!stores.obstacles().has(source, SourceStates.COMPONENT, Obstacle.Kind.BRIDGED)) {
            Position stored = state.map(SourceState::position).orElse(null);
            if (stored != null) {
                return stored;
            }
            if (state.isEmpty()
                    && properties.source(source).slot() == null
                    && slot.state().isPresent()) {
                throw new Discontinuity(
                        "the slot %s exists and this store does not know it; if another Lazaret uses it, give this one another lazaret.name"
                                .formatted(slot.name()));
            }
        }
        state.map(SourceState::slot)
                .filter(old -> !old.equals(slot.name()))
                .ifPresent(old -> stores.alerts()
                        .raise(
                                source,
                                "SLOT_LEFT_BEHIND",
                                "The source no longer uses the slot %s. If it still exists, drop it: select pg_drop_replication_slot('%s');"
                                        .formatted(old, old)));
        return beginEpoch(connection, slot);
    }

    private Position beginEpoch(Connection connection, Slot slot) throws SQLException {
        int epoch = stores.states().beginEpoch(lease, source, slot.name());
        // Decoding looks the publication up as of each change, so it must be older than the slot.
        if (Publication.read(connection, properties.publicationOf(source)).isEmpty()) {
            Publication.create(connection, properties.publicationOf(source));
        }
        boolean keptByDba = properties.source(source).slot() != null
                && slot.state().filter(state -> !state.lost()).isPresent();
        if (keptByDba) {
            slot.skipToPresent();
        } else {
            slot.drop();
            slot.create();
        }
        var position = new Position(
                epoch,
                continuity.history(connection),
                slot.state().orElseThrow().confirmedLsn(),
                null,
                List.of());
        stores.transaction().executeWithoutResult(status -> {
            stores.states().save(lease, source, position);
            stores.tables().distrustAll(source);
            stores.syncs().replaceStarted(source);
            stores.obstacles().remove(source, SourceStates.COMPONENT, Obstacle.Kind.BRIDGED);
            stores.alerts().clear(source, SourceHalts.ALERT);
            stores.audit()
                    .record(
                            Audit.SYSTEM,
                            "EPOCH_BEGAN",
                            "source:" + source,
                            "Epoch %d begins at %s.".formatted(epoch, Lsn.format(position.lsn())));
        });
        return position;
    }
}
