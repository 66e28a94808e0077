package io.lazaret.control.repair;

import io.lazaret.control.browse.Page;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.job.ReplayJob;
import io.lazaret.store.job.ReplayJobs;
import io.lazaret.store.job.TaskState;
import io.lazaret.store.quarantine.Census;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.quarantine.Status;
import io.lazaret.store.repair.Members;
import io.lazaret.store.repair.Repair;
import io.lazaret.store.repair.RepairRepository;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Starting, watching and cancelling replays of approved repairs. */
@Service
@MayBrowse
@Transactional
public class Replays {
    /**
     * A replay as a person asks for it. Its scope is one of a repair, record ids and a filter.
     *
     * @param rate records a second; at most, and by default, {@code lazaret.repairs.replay-rate}
     */
    public record Request(
            @Nullable String kind,
            @Nullable Long repairId,
            @Nullable List<Long> recordIds,
            @Nullable RecordFilter filter,
            @Nullable Integer rate) {}

    private final ReplayJobs jobs;
    private final HeldRecords records;
    private final Census census;
    private final RepairRepository repairs;
    private final Members members;
    private final int highestRate;

    Replays(
            ReplayJobs jobs,
            HeldRecords records,
            Census census,
            RepairRepository repairs,
            Members members,
            LazaretProperties properties) {
        this.jobs = jobs;
        this.records = records;
        this.census = census;
        this.repairs = repairs;
        this.members = members;
        this.highestRate = properties.repairs().replayRate();
    }

    @Narrowed(Right.REPLAY)
    public ReplayJob start(Request request) {
        if (!ReplayJobs.KIND.equals(request.kind())) {
            throw LazaretException.invalid(
                    "BAD_REPLAY_KIND", "The kind must be 'quarantine' or 'archive'. Nothing was started.");
        }
        int rate = Objects.requireNonNullElse(request.rate(), highestRate);
        if (rate < 1 || rate > highestRate) {
            throw LazaretException.invalid(
                    "BAD_RATE",
                    "The rate must be from 1 to %d records a second. Nothing was started.".formatted(highestRate));
        }
        long[] ids = scope(request);
        return jobs.get(jobs.start(
                Selection.requireAll(ids, records.lock(ids), Right.REPLAY),
                request.repairId(),
                Actor.current().name(),
                rate));
    }

    private long[] scope(Request request) {
        if (Stream.of(request.repairId(), request.recordIds(), request.filter())
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            throw LazaretException.invalid(
                    "BAD_SELECTION", "Give one of repair_id, record_ids and filter. Nothing was started.");
        }
        Long repairId = request.repairId();
        if (repairId == null) {
            return new Selection(request.recordIds(), request.filter())
                    .resolve(census, Status.APPROVED, Right.REPLAY)
                    .ids();
        }
        Repair repair = repairs.get(repairId);
        if (repair.status() != Repair.State.APPROVED) {
            throw LazaretException.conflict(
                    "NOT_APPROVED",
                    "Repair %d is %s, and only an approved one is replayed. Nothing was started."
                            .formatted(repairId, repair.status()));
        }
        return members.joined(repairId);
    }

    @Narrowed(Right.REPLAY)
    public ReplayJob cancel(long id) {
        Actor.current().requireForAll(Right.REPLAY, jobs.get(id).sources());
        jobs.cancel(id, Actor.current().name());
        return jobs.get(id);
    }

    @Narrowed(Right.BROWSE)
    public ReplayJob get(long id) {
        ReplayJob job = jobs.get(id);
        Actor.current().requireForAll(Right.BROWSE, job.sources());
        return job;
    }

    /** Accounts for every record of the replay. */
    @Narrowed(Right.BROWSE)
    public Page<ReplayJobs.Task> records(long id, @Nullable TaskState state, Page.Request request) {
        long known = get(id).id();
        return request.fetch(limit -> jobs.tasks(known, state, request.after(), limit), ReplayJobs.Task::recordId);
    }
}
