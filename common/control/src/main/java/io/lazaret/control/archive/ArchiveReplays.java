package io.lazaret.control.archive;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.ForSource;
import io.lazaret.control.security.MayReplay;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.version.Version;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.archive.ArchiveReplay;
import io.lazaret.store.archive.ArchiveReplayJobs;
import io.lazaret.store.archive.ArchiveScope;
import io.lazaret.store.archive.Extents;
import io.lazaret.store.archive.Offsets;
import io.lazaret.store.archive.SegmentQuery;
import io.lazaret.store.delivery.TargetBarriers;
import io.lazaret.store.delivery.TargetProgress;
import io.lazaret.store.job.ReplayJob;
import io.lazaret.store.obstacle.Obstacle;
import io.lazaret.store.obstacle.Obstacles;
import io.lazaret.store.position.ValidationProgress;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Starting and steering replays from the archive. The replay worker does the work. */
@Service
@MayReplay
public class ArchiveReplays {
    /** Above every barrier, so no segment follows it. */
    private static final Version END = new Version(Integer.MAX_VALUE, 0, 0, 0);

    private final LazaretProperties properties;
    private final Scopes scopes;
    private final ArchiveReplayJobs jobs;
    private final Extents extents;
    private final Obstacles obstacles;
    private final TargetBarriers barriers;

    ArchiveReplays(
            LazaretProperties properties,
            Scopes scopes,
            ArchiveReplayJobs jobs,
            Extents extents,
            Obstacles obstacles,
            TargetBarriers barriers) {
        this.properties = properties;
        this.scopes = scopes;
        this.jobs = jobs;
        this.extents = extents;
        this.obstacles = obstacles;
        this.barriers = barriers;
    }

    /**
     * Queues a replay of what validation has judged so far.
     *
     * @param closeGap replay what the source's halted readers lack, and then let them go on
     * @param rate records a second, at most; without it there is no limit
     */
    @ForSource(value = Right.REPLAY, named = "#request.source")
    public ArchiveReplay start(ScopeRequest request, boolean closeGap, @Nullable Integer rate) {
        if (!properties.archive().enabled()) {
            throw LazaretException.conflict(
                    "ARCHIVE_OFF",
                    "The archive is switched off, so nothing was started. Set lazaret.archive.enabled, or load the source again with a sync.");
        }
        if (rate != null && rate < 1) {
            throw LazaretException.invalid(
                    "BAD_RATE", "The rate must be at least 1 record a second. Nothing was started.");
        }
        ArchiveScope scope = scopes.of(request);
        String source = scope.source();
        Offsets end = extents.offsetsOf(ValidationProgress.COMPONENT, source)
                .filter(unused -> scopes.running().contains(source))
                .orElseThrow(() -> LazaretException.conflict(
                        "NOT_FLOWING",
                        "%s is not being validated, so nothing was started. Only a source or stream in use can be replayed."
                                .formatted(source)));
        List<String> gapOf = closeGap ? haltedReaders(scope) : List.of();
        var query = new SegmentQuery(scope, closeGap ? startOfGap(source, gapOf, end) : null, end, null);
        return get(jobs.start(query, gapOf, rate, Actor.current().name()));
    }

    private List<String> haltedReaders(ArchiveScope scope) {
        if (!scope.equals(ArchiveScope.all(scope.source()))) {
            throw Scopes.refusal("A gap is closed for a whole source. Leave out the table, the keys and the times.");
        }
        List<String> halted = Stream.concat(
                        Stream.of(ValidationProgress.COMPONENT),
                        properties.targets().keySet().stream().map(TargetProgress::componentOf))
                .filter(component -> obstacles.has(scope.source(), component, Obstacle.Kind.HALT))
                .toList();
        if (halted.isEmpty()) {
            throw LazaretException.conflict(
                    "NO_GAP",
                    "Neither validation nor a target of %s has halted, so nothing was started. What was never captured, only a full sync can bring."
                            .formatted(scope.source()));
        }
        return halted;
    }

    /** Validation reads the archive by itself, so only the targets need records sent. */
    private @Nullable Version startOfGap(String source, List<String> halted, Offsets end) {
        Version start = properties.targets().keySet().stream()
                .filter(target -> halted.contains(TargetProgress.componentOf(target)))
                .map(target -> barriers.of(target, source, end.next().size()))
                .min(Comparator.naturalOrder())
                .orElse(END);
        if (!extents.isWholeFrom(source, start)) {
            throw LazaretException.conflict(
                    "ARCHIVE_INCOMPLETE",
                    "The archive of %s does not reach back to the start of the gap without a hole, so nothing was started. Start a full sync of a source; for a stream, accept the gap and replay what the archive has."
                            .formatted(source));
        }
        return start;
    }

    /** What is in the valid topic still arrives. */
    @Narrowed(Right.REPLAY)
    public ArchiveReplay cancel(long id) {
        Actor.current().require(Right.REPLAY, get(id).source());
        String actor = Actor.current().name();
        if (!jobs.end(id, ReplayJob.State.CANCELLED, "Cancelled by %s.".formatted(actor), actor)) {
            throw LazaretException.conflict(
                    "REPLAY_ENDED",
                    "Replay %d is %s already, so there is nothing to cancel.".formatted(id, get(id).status()));
        }
        return get(id);
    }

    /** Goes on where the replay was stopped or cancelled. */
    @Narrowed(Right.REPLAY)
    public ArchiveReplay resume(long id) {
        Actor.current().require(Right.REPLAY, get(id).source());
        if (!jobs.resume(id, Actor.current().name())) {
            throw LazaretException.conflict(
                    "REPLAY_NOT_STOPPED",
                    "Replay %d is %s, so there is nothing to resume.".formatted(id, get(id).status()));
        }
        return get(id);
    }

    private ArchiveReplay get(long id) {
        return jobs.find(id)
                .orElseThrow(() -> LazaretException.notFound(
                        "UNKNOWN_REPLAY", "There is no replay %d from the archive.".formatted(id)));
    }
}
