package io.lazaret.capture.source;

import io.lazaret.capture.catalog.Publication;
import io.lazaret.capture.context.CaptureStores;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.pg.Slot;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.source.SourceHalts;
import io.lazaret.store.source.SourceState;
import io.lazaret.store.source.SourceStates;
import io.lazaret.store.source.SourceTable;
import java.sql.Connection;
import java.sql.SQLException;

/** Removes what Lazaret keeps at a source that has drained, or that has halted and so cannot. */
final class Retirement {
    private Retirement() {}

    static void finish(String source, LazaretProperties properties, CaptureStores stores) throws SQLException {
        try (Connection connection = properties.source(source).database().connect()) {
            new Slot(connection, properties.slotOf(source)).drop();
            if (properties.source(source).publication() == null) {
                Publication.drop(connection, properties.publicationOf(source));
            }
        }
        stores.transaction().executeWithoutResult(status -> {
            stores.states().move(source, SourceState.Phase.RETIRING, SourceState.Phase.RETIRED);
            for (SourceTable table : stores.tables().of(source)) {
                stores.syncs().cancelTable(source, table.name());
                stores.tables().forget(source, table.name());
            }
            stores.obstacles().remove(source, SourceStates.COMPONENT, Obstacle.Kind.HALT);
            stores.alerts().clear(source, SourceHalts.ALERT);
            stores.alerts().clear(source, TableWatch.REFUSED_ALERT);
            stores.audit().record(Audit.SYSTEM, "SOURCE_RETIRED", "source:" + source, "Its slot is dropped.");
        });
    }
}
