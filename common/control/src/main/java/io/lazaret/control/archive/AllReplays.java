package io.lazaret.control.archive;

import io.lazaret.control.browse.Page;
import io.lazaret.control.repair.Replays;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.store.archive.ArchiveReplay;
import io.lazaret.store.archive.ArchiveReplayJobs;
import io.lazaret.store.job.Replay;
import io.lazaret.store.job.ReplayJobs;
import io.lazaret.store.quarantine.RecordFilter;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Replays of both kinds as one list, under one set of ids. */
@Service
@MayBrowse
public class AllReplays {
    /** The fields of {@link Replays.Request} for the kind quarantine, and those of {@link ScopeRequest} for the kind archive. */
    public record Request(
            @Nullable String kind,
            @Nullable Long repairId,
            @Nullable List<Long> recordIds,
            @Nullable RecordFilter filter,
            @Nullable String source,
            @Nullable String table,
            @Nullable String keyFrom,
            @Nullable String keyTo,
            @Nullable String timeFrom,
            @Nullable String timeTo,
            @Nullable Boolean closeGap,
            @Nullable Integer rate) {}

    private final Replays fromQuarantine;
    private final ArchiveReplays fromArchive;
    private final ReplayJobs quarantineJobs;
    private final ArchiveReplayJobs archiveJobs;

    AllReplays(
            Replays fromQuarantine,
            ArchiveReplays fromArchive,
            ReplayJobs quarantineJobs,
            ArchiveReplayJobs archiveJobs) {
        this.fromQuarantine = fromQuarantine;
        this.fromArchive = fromArchive;
        this.quarantineJobs = quarantineJobs;
        this.archiveJobs = archiveJobs;
    }

    /** A field of the other kind is refused, because passing over it would widen the replay. */
    @Narrowed(Right.REPLAY)
    public Replay start(Request request) {
        var scope = new ScopeRequest(
                request.source(),
                request.table(),
                request.keyFrom(),
                request.keyTo(),
                request.timeFrom(),
                request.timeTo());
        boolean closeGap = Boolean.TRUE.equals(request.closeGap());
        if (ArchiveReplay.KIND.equals(request.kind())) {
            if (request.repairId() != null || request.recordIds() != null || request.filter() != null) {
                throw Scopes.refusal("repair_id, record_ids and filter belong to the kind 'quarantine'.");
            }
            return fromArchive.start(scope, closeGap, request.rate());
        }
        if (ReplayJobs.KIND.equals(request.kind()) && (closeGap || !scope.equals(ScopeRequest.NONE))) {
            throw Scopes.refusal(
                    "A source, a table, keys, times and close_gap belong to the kind 'archive'. Use a filter.");
        }
        return fromQuarantine.start(new Replays.Request(
                request.kind(), request.repairId(), request.recordIds(), request.filter(), request.rate()));
    }

    @Narrowed(Right.REPLAY)
    public Replay cancel(long id) {
        return archiveJobs.find(id).isPresent() ? fromArchive.cancel(id) : fromQuarantine.cancel(id);
    }

    @Narrowed(Right.BROWSE)
    public Replay get(long id) {
        Replay replay = archiveJobs.find(id).map(Replay.class::cast).orElseGet(() -> fromQuarantine.get(id));
        Actor.current().requireForAll(Right.BROWSE, replay.sources());
        return replay;
    }

    /** Newest first. */
    @Narrowed(Right.BROWSE)
    public Page<Replay> list(Page.Request request) {
        return request.fetchNewest(
                (before, limit) -> Stream.<Replay>concat(
                                quarantineJobs.newest(before, limit).stream(),
                                archiveJobs.newest(before, limit).stream())
                        .sorted(Comparator.comparingLong(Replay::id).reversed())
                        .limit(limit)
                        .toList(),
                replay -> Actor.current().mayForAll(Right.BROWSE, replay.sources()),
                Replay::id);
    }
}
