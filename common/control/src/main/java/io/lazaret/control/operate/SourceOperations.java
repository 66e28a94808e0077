package io.lazaret.control.operate;

import io.lazaret.control.gate.StatedReason;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.ForSource;
import io.lazaret.control.security.MayOperate;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.schema.TableName;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.work.Failures;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.store.source.SourceHalts;
import io.lazaret.store.source.SourceState;
import io.lazaret.store.source.SourceStates;
import io.lazaret.store.source.SourceTables;
import io.lazaret.store.sync.TableSyncs;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** What an operator does to a source as a whole. */
@Service
@MayOperate
public class SourceOperations {
    static final String COMPONENT = "operator";

    private final LazaretProperties properties;
    private final SourceStates states;
    private final SourceTables tables;
    private final TableSyncs syncs;
    private final SourceHalts halts;
    private final Obstacles obstacles;
    private final Audit audit;

    SourceOperations(
            LazaretProperties properties,
            SourceStates states,
            SourceTables tables,
            TableSyncs syncs,
            SourceHalts halts,
            Obstacles obstacles,
            Audit audit) {
        this.properties = properties;
        this.states = states;
        this.tables = tables;
        this.syncs = syncs;
        this.halts = halts;
        this.obstacles = obstacles;
        this.audit = audit;
    }

    /** Capture goes on, and the changes wait in the raw topic. */
    @ForSource(Right.OPERATE)
    @Transactional
    public void pause(String source, @Nullable String reason) {
        String stated = StatedReason.require(reason);
        record("SOURCE_PAUSED", source, stated);
        obstacles.put(
                source,
                COMPONENT,
                Obstacle.Kind.PAUSE,
                "Paused by %s: %s".formatted(Actor.current().name(), stated));
    }

    @ForSource(Right.OPERATE)
    @Transactional
    public void resume(String source) {
        record("SOURCE_RESUMED", source, "");
        if (!obstacles.remove(source, COMPONENT, Obstacle.Kind.PAUSE)) {
            throw LazaretException.conflict(
                    "NOT_PAUSED", "No operator has paused %s. If a gate has, release the gate.".formatted(source));
        }
    }

    /** Frees the source's WAL at once, and halts it until a full sync. */
    @ForSource(Right.OPERATE)
    public void releaseSlot(String source, @Nullable String reason) {
        String stated = StatedReason.require(reason);
        requireOpened(source);
        try {
            halts.releaseSlot(Actor.current().name(), source, stated);
        } catch (SQLException e) {
            throw new LazaretException(
                    LazaretException.Kind.UNAVAILABLE,
                    "SLOT_NOT_RELEASED",
                    "The slot was not released: %s. Try again, or run at the source: select pg_drop_replication_slot('%s');"
                            .formatted(Failures.describe(e), properties.slotOf(source)),
                    e);
        }
    }

    /** Capture drains the source and then drops its slot and publication. A halted one has nothing left to drain. */
    @ForSource(Right.OPERATE)
    @Transactional
    public void retire(String source) {
        SourceState.Phase phase = requireOpened(source).phase();
        if (phase != SourceState.Phase.RETIRED && states.move(source, phase, SourceState.Phase.RETIRING)) {
            record("SOURCE_RETIRING", source, "");
        }
    }

    /** Capture takes the table out of the publication, and what is in the log already still drains. */
    @ForSource(Right.OPERATE)
    @Transactional
    public void retireTable(String source, String table) {
        record("TABLE_RETIRED", source, table);
        TableName name = TableName.parse(table);
        if (tables.of(source).stream().noneMatch(known -> known.name().equals(name))) {
            throw LazaretException.notFound(
                    "UNKNOWN_TABLE", "%s captures no table %s. Its status lists the tables.".formatted(source, table));
        }
        if (properties.source(source).publication() != null) {
            throw LazaretException.conflict(
                    "PUBLICATION_KEPT_BY_DBA",
                    "The DBA keeps this source's publication. Have the table dropped from it, then exclude it.");
        }
        tables.setRetired(source, name, true);
        syncs.cancelTable(source, name);
    }

    private SourceState requireOpened(String source) {
        String slot = properties.slotOf(source);
        return states.of(source)
                .orElseThrow(() -> LazaretException.conflict(
                        "NEVER_OPENED",
                        "This store has never used the slot %s, so nothing was changed.".formatted(slot)));
    }

    private void record(String action, String source, String detail) {
        properties.source(source);
        audit.record(Actor.current().name(), action, "source:" + source, detail);
    }
}
