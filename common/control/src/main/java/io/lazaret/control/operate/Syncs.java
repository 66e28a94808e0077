package io.lazaret.control.operate;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.ForSource;
import io.lazaret.control.security.MayOperate;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.KeyRange;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.store.source.SourceStates;
import io.lazaret.store.source.SourceTable;
import io.lazaret.store.source.SourceTables;
import io.lazaret.store.sync.SyncJob;
import io.lazaret.store.sync.SyncJobs;
import io.lazaret.store.sync.TableSyncs;
import java.time.Clock;
import java.util.List;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Starting, steering and watching syncs. Capture does the work. */
@Service
@MayOperate
@Transactional
public class Syncs {
    private final LazaretProperties properties;
    private final SourceStates states;
    private final SourceTables tables;
    private final SyncJobs jobs;
    private final TableSyncs syncs;
    private final KeyRanges ranges;
    private final Obstacles obstacles;
    private final Audit audit;
    private final Clock clock;

    Syncs(
            LazaretProperties properties,
            SourceStates states,
            SourceTables tables,
            SyncJobs jobs,
            TableSyncs syncs,
            KeyRanges ranges,
            Obstacles obstacles,
            Audit audit,
            Clock clock) {
        this.properties = properties;
        this.states = states;
        this.tables = tables;
        this.jobs = jobs;
        this.syncs = syncs;
        this.ranges = ranges;
        this.obstacles = obstacles;
        this.audit = audit;
        this.clock = clock;
    }

    /** A sync of all tables also ends a halt, since it closes any gap. */
    @ForSource(Right.OPERATE)
    public SyncReport start(String source, SyncRequest request) {
        properties.source(source);
        request.requireSound();
        List<SourceTable> known = tables.of(source);
        List<SourceTable> chosen = request.isAll()
                ? known.stream().filter(SourceTable::isCaptured).toList()
                : request.named().stream()
                        .map(name -> require(source, known, name))
                        .toList();
        KeyRange range = request.from() == null || request.to() == null
                ? null
                : ranges.of(source, chosen.get(0), request.from(), request.to());
        if (request.isAll()) {
            obstacles.bridgeHalts(source);
            states.revive(source);
        } else if (obstacles.of(source).stream().anyMatch(obstacle -> obstacle.kind() == Obstacle.Kind.HALT)) {
            throw LazaretException.conflict(
                    "SOURCE_HALTED",
                    "%s has halted, and only a sync of all tables closes its gap. Nothing was started."
                            .formatted(source));
        }
        String scope = request.isAll()
                ? "all tables"
                : (range == null ? "" : "a key range of ") + String.join(", ", request.named());
        long id = jobs.open(source, Actor.current().name(), scope);
        for (SourceTable table : chosen) {
            if (table.retired()) {
                tables.setRetired(source, table.name(), false);
            }
            syncs.add(id, source, table.name(), range);
        }
        return recorded("SYNC_STARTED", source, id);
    }

    private static SourceTable require(String source, List<SourceTable> known, String name) {
        SourceTable table = known.stream()
                .filter(candidate -> candidate.name().id().equals(name))
                .findFirst()
                .orElseThrow(() -> LazaretException.notFound(
                        "UNKNOWN_TABLE",
                        "%s captures no table %s. Write it as schema.table; the source's status lists them."
                                .formatted(source, name)));
        if (table.refusal() != null) {
            throw LazaretException.conflict("TABLE_REFUSED", table.refusal());
        }
        return table;
    }

    @ForSource(Right.OPERATE)
    public SyncReport pause(String source, long id) {
        requireUnfinished(source, id);
        jobs.setPaused(id, true);
        return recorded("SYNC_PAUSED", source, id);
    }

    @ForSource(Right.OPERATE)
    public SyncReport resume(String source, long id) {
        requireUnfinished(source, id);
        jobs.setPaused(id, false);
        return recorded("SYNC_RESUMED", source, id);
    }

    /** Rows that were read stay in the targets, and nothing is swept. */
    @ForSource(Right.OPERATE)
    public SyncReport cancel(String source, long id) {
        requireUnfinished(source, id);
        syncs.cancelJob(id);
        return recorded("SYNC_CANCELLED", source, id);
    }

    @ForSource(Right.BROWSE)
    public List<SyncReport> recent(String source) {
        properties.source(source);
        return jobs.recent(source).stream().map(this::report).toList();
    }

    @ForSource(Right.BROWSE)
    public SyncReport get(String source, long id) {
        return report(jobs.find(source, id)
                .orElseThrow(
                        () -> LazaretException.notFound("UNKNOWN_SYNC", "%s has no sync %d.".formatted(source, id))));
    }

    private SyncReport report(SyncJob job) {
        return SyncReport.of(job, syncs.ofJob(job.id()), clock.instant());
    }

    private void requireUnfinished(String source, long id) {
        SyncReport.Status status = get(source, id).status();
        if (status == SyncReport.Status.DONE || status == SyncReport.Status.CANCELLED) {
            throw LazaretException.conflict("SYNC_ENDED", "Sync %d has ended, so nothing was changed.".formatted(id));
        }
    }

    private SyncReport recorded(String action, String source, long id) {
        SyncReport report = get(source, id);
        audit.record(Actor.current().name(), action, "source:" + source, "Sync %d: %s".formatted(id, report.reason()));
        return report;
    }
}
