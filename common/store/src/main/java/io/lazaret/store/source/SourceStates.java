package io.lazaret.store.source;

import io.lazaret.platform.pg.Sql;
import io.lazaret.store.lease.Lease;
import io.lazaret.store.lease.Leases;
import io.lazaret.store.source.SourceState.Phase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** The slot and position of every source that has ever run. */
@Repository
public class SourceStates {
    /** The name under which capture reports its obstacles. */
    public static final String COMPONENT = "capture";

    private final JdbcClient jdbc;
    private final Leases leases;

    SourceStates(JdbcClient jdbc, Leases leases) {
        this.jdbc = jdbc;
        this.leases = leases;
    }

    public static String leaseOf(String source) {
        return COMPONENT + "." + source;
    }

    public Optional<SourceState> of(String source) {
        return jdbc.sql("select * from source_state where source = ?")
                .param(source)
                .query(SourceStates::read)
                .optional();
    }

    public List<SourceState> all() {
        return jdbc.sql("select * from source_state order by source")
                .query(SourceStates::read)
                .list();
    }

    /**
     * Gives up the position and returns the next epoch. It is at least the seconds since 2026, so that a new store's
     * versions outrank whatever an earlier store left in the targets.
     */
    @Transactional
    public int beginEpoch(Lease lease, String source, String slot) {
        leases.renew(lease);
        return jdbc.sql("""
                        insert into source_state as s (source, slot, phase, epoch)
                        values (?, ?, 'OPENING', greatest(1, extract(epoch from now() - timestamptz '2026-01-01Z')))
                        on conflict (source) do update
                        set slot = excluded.slot, phase = excluded.phase, epoch = greatest(s.epoch + 1, excluded.epoch), lsn = null
                        returning epoch""").params(source, slot).query(Integer.class).single();
    }

    @Transactional
    public void save(Lease lease, String source, Position position) {
        leases.renew(lease);
        Position.History history = position.history();
        jdbc.sql("""
                        update source_state
                        set system_id = ?, timeline = ?, publication_oid = ?, lsn = ?, committed_at = ?, unseen_xids = ?
                        where source = ?""")
                .params(history.systemId(), history.timeline(), history.publicationOid(), position.lsn())
                .param(position.committedAt() == null ? null : Timestamp.from(position.committedAt()))
                .param(position.unseenXids().toArray(Integer[]::new))
                .param(source)
                .update();
    }

    /** Says whether the source was in the phase that it should leave. */
    public boolean move(String source, Phase from, Phase to) {
        return jdbc.sql("update source_state set phase = ? where source = ? and phase = ?")
                        .params(to.name(), source, from.name())
                        .update()
                > 0;
    }

    /** A retired source starts again like a new one. */
    public void revive(String source) {
        jdbc.sql("update source_state set phase = 'OPENING', lsn = null where source = ? and phase = 'RETIRED'")
                .param(source)
                .update();
    }

    private static SourceState read(ResultSet row, int number) throws SQLException {

        Position position = row.getObject("lsn") == null
                ? null
                : new Position(
                        row.getInt("epoch"),
                        new Position.History(
                                row.getLong("system_id"), row.getInt("timeline"), row.getLong("publication_oid")),
                        row.getLong("lsn"),
                        Sql.instantOrNull(row, "committed_at"),
                        List.of((Integer[]) row.getArray("unseen_xids").getArray()));
        return new SourceState(
                row.getString("source"), row.getString("slot"), Phase.valueOf(row.getString("phase")), position);
    }
}
