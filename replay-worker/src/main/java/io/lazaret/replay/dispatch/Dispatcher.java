package io.lazaret.replay.dispatch;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.error.LazaretException;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.job.ReplayJobs;
import io.lazaret.store.quarantine.Cause;
import io.lazaret.store.quarantine.Census;
import io.lazaret.store.quarantine.GroupTally;
import io.lazaret.store.quarantine.Groups;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.quarantine.Status;
import io.lazaret.store.quarantine.Transition;
import io.lazaret.store.repair.Forecast;
import io.lazaret.store.repair.Members;
import io.lazaret.store.repair.Mender;
import io.lazaret.store.repair.Outcome;
import io.lazaret.store.repair.Preview;
import io.lazaret.store.repair.Repair;
import io.lazaret.store.repair.RepairRepository;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Starts the replays that nobody has to ask for: an approved repair whose row came again, and a standing repair. */
@Component
public class Dispatcher {
    private static final Logger log = LoggerFactory.getLogger(Dispatcher.class);
    private static final int RECORDS_AT_A_TIME = 5_000;

    private final HeldRecords records;
    private final Groups groups;
    private final Census census;
    private final RepairRepository repairs;
    private final Members members;
    private final Mender mender;
    private final ReplayJobs jobs;
    private final Audit audit;
    private final Keyring keyring;
    private final Clock clock;
    private final TransactionTemplate transaction;
    private final int rate;

    /** How many records its groups had when each standing repair last found nothing to do, by its id. */
    private final Map<Long, Long> caughtUpAt = new HashMap<>();

    Dispatcher(
            HeldRecords records,
            Groups groups,
            Census census,
            RepairRepository repairs,
            Members members,
            Mender mender,
            ReplayJobs jobs,
            Audit audit,
            Keyring keyring,
            Clock clock,
            TransactionTemplate transaction,
            LazaretProperties properties) {
        this.records = records;
        this.groups = groups;
        this.census = census;
        this.repairs = repairs;
        this.members = members;
        this.mender = mender;
        this.jobs = jobs;
        this.audit = audit;
        this.keyring = keyring;
        this.clock = clock;
        this.transaction = transaction;
        this.rate = properties.repairs().replayRate();
    }

    /** Says whether there was anything to do. */
    public boolean dispatchSome() {
        boolean worked = Boolean.TRUE.equals(transaction.execute(status -> retake()));
        for (Repair repair : repairs.standing(clock.instant())) {
            worked |= Boolean.TRUE.equals(transaction.execute(status -> applyStanding(repair)));
        }
        return worked;
    }

    private boolean retake() {
        List<HeldRecord> due = records.takeReplaysDue(RECORDS_AT_A_TIME);
        if (due.isEmpty()) {
            return false;
        }
        Set<Long> busy = jobs.active(due);
        due.stream()
                .filter(record -> record.status() == Status.APPROVED && !busy.contains(record.id()))
                .collect(Collectors.groupingBy(record -> requireNonNull(record.repairId())))
                .forEach((repairId, again) -> jobs.start(again, repairId, Audit.SYSTEM, rate));
        return true;
    }

    private boolean applyStanding(Repair candidate) {
        List<Cause> causes =
                candidate.groupIds().stream().map(id -> groups.get(id).cause()).toList();
        List<GroupTally> tallies = census.tallies(RecordFilter.ANY).stream()
                .filter(tally -> causes.stream().anyMatch(tally.group().cause()::isLike))
                .toList();
        Set<Integer> alike = tallies.stream().map(tally -> tally.group().id()).collect(Collectors.toSet());
        long total = tallies.stream().mapToLong(GroupTally::records).sum();
        if (Objects.equals(caughtUpAt.get(candidate.id()), total) || members.unmet(candidate, alike, 1).length == 0) {
            caughtUpAt.put(candidate.id(), total);
            return false;
        }
        // Its lock keeps out a withdrawal, and the same work by another replica.
        Repair repair = repairs.lock(candidate.id());
        if (!repair.isStanding(clock.instant())) {
            return false;
        }
        List<Outcome> outcomes = tryOn(
                repair,
                Payloads.chunks(records.lock(members.unmet(repair, alike, RECORDS_AT_A_TIME))).stream()
                        .findFirst()
                        .orElse(List.of()));
        members.add(repair.id(), outcomes, true);
        List<HeldRecord> mended = outcomes.stream()
                .filter(outcome -> outcome.forecast() == Forecast.PASSES)
                .map(Outcome::record)
                .toList();
        if (!mended.isEmpty()) {
            records.move(Transition.APPROVE_STANDING, mended, repair.id());
            audit.record(
                    Audit.SYSTEM,
                    "STANDING_REPAIR_USED",
                    repair.subject(),
                    Preview.of(outcomes).describe());
            jobs.start(records.find(HeldRecords.ids(mended)), repair.id(), Audit.SYSTEM, rate);
        }
        return true;
    }

    /** A later contract may forbid the patch, by masking a field that it reads. The records then wait for a person. */
    private List<Outcome> tryOn(Repair repair, List<HeldRecord> later) {
        try {
            return mender.forecast(repair.remedy(keyring), later);
        } catch (LazaretException e) {
            log.warn("Standing repair {} left {} records in quarantine: {}", repair.id(), later.size(), e.getMessage());
            return later.stream()
                    .map(record -> new Outcome(record, Forecast.SKIPPED, e.getMessage(), null, null))
                    .toList();
        }
    }
}
