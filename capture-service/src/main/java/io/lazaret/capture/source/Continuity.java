package io.lazaret.capture.source;

import io.lazaret.capture.catalog.Publication;
import io.lazaret.capture.context.Discontinuity;
import io.lazaret.core.version.Lsn;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.pg.Slot;
import io.lazaret.platform.pg.Sql;
import io.lazaret.store.source.Position;
import java.sql.Connection;
import java.sql.SQLException;

/** Proves, before every connect, that a source's slot still holds everything after the stored position. */
final class Continuity {
    private final LazaretProperties properties;
    private final String source;

    Continuity(LazaretProperties properties, String source) {
        this.properties = properties;
        this.source = source;
    }

    Position.History history(Connection connection) throws SQLException {
        long publication = Publication.read(connection, properties.publicationOf(source))
                .map(Publication::oid)
                .orElse(0L);
        return Sql.query(
                        connection,
                        "select system_identifier, left(pg_walfile_name(pg_current_wal_lsn()), 8) from pg_control_system()",
                        row -> new Position.History(
                                row.getLong(1), Integer.parseInt(row.getString(2), 16), publication))
                .get(0);
    }

    /** Returns the slot's confirmed position. Where that is behind the stored one, the stream finishes the proof. */
    long prove(Connection connection, Position stored) throws SQLException {
        Position.History now = history(connection);
        String name = properties.slotOf(source);
        if (now.systemId() != stored.history().systemId()) {
            throw new Discontinuity("its url now leads to another database system");
        }
        Slot.State slot = new Slot(connection, name)
                .state()
                .filter(Slot.State::ours)
                .orElseThrow(() -> new Discontinuity("its slot %s is gone".formatted(name)));
        if (slot.lost()) {
            throw new Discontinuity("the server has removed log that its slot %s needed".formatted(name));
        }
        if (slot.confirmedLsn() > stored.lsn()) {
            throw new Discontinuity(
                    "its slot %s is at %s, past the stored position: the slot was made again or read by someone else, or the store was restored"
                            .formatted(name, Lsn.format(slot.confirmedLsn())));
        }
        if (now.timeline() < stored.history().timeline() || slot.currentLsn() < stored.lsn()) {
            throw new Discontinuity("the server has gone back to an earlier state of its log");
        }
        if (now.publicationOid() != stored.history().publicationOid()) {
            throw new Discontinuity("its publication %s was dropped".formatted(properties.publicationOf(source)));
        }
        return slot.confirmedLsn();
    }
}
