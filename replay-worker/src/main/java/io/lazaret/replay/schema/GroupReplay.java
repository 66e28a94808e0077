package io.lazaret.replay.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import io.lazaret.core.event.Message;
import io.lazaret.core.patch.Remedy;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Verdict;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.job.ReplayJobs;
import io.lazaret.store.judge.Judge;
import io.lazaret.store.quarantine.Census;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.quarantine.RecordFilter;
import io.lazaret.store.quarantine.Refiling;
import io.lazaret.store.quarantine.Status;
import io.lazaret.store.quarantine.Transition;
import io.lazaret.store.quarantine.Withheld;
import io.lazaret.store.repair.Forecast;
import io.lazaret.store.repair.Members;
import io.lazaret.store.repair.Mender;
import io.lazaret.store.repair.Outcome;
import io.lazaret.store.repair.Preview;
import io.lazaret.store.repair.Repair;
import io.lazaret.store.repair.RepairRepository;
import io.lazaret.store.schema.SchemaChange;
import io.lazaret.store.schema.SchemaChanges;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.stereotype.Component;

/**
 * Replays the records of a schema change as retries that its approver has approved, so that they pass the whole chain
 * and end by receipts like any other. One that fails a rule goes to that rule's group.
 */
@Component
class GroupReplay {
    private static final int RECORDS_A_REPAIR = 20_000;
    private static final Remedy RETRY = new Remedy(Remedy.Action.RETRY, null, Map.of(), null, Map.of());

    private final SchemaChanges changes;
    private final HeldRecords records;
    private final Payloads payloads;
    private final Census census;
    private final Judge judge;
    private final Mender mender;
    private final Refiling refiling;
    private final RepairRepository repairs;
    private final Members members;
    private final ReplayJobs jobs;
    private final Audit audit;
    private final Keyring keyring;
    private final Clock clock;
    private final int rate;

    GroupReplay(
            SchemaChanges changes,
            HeldRecords records,
            Payloads payloads,
            Census census,
            Judge judge,
            Mender mender,
            Refiling refiling,
            RepairRepository repairs,
            Members members,
            ReplayJobs jobs,
            Audit audit,
            Keyring keyring,
            Clock clock,
            LazaretProperties properties) {
        this.changes = changes;
        this.records = records;
        this.payloads = payloads;
        this.census = census;
        this.judge = judge;
        this.mender = mender;
        this.refiling = refiling;
        this.repairs = repairs;
        this.members = members;
        this.jobs = jobs;
        this.audit = audit;
        this.keyring = keyring;
        this.clock = clock;
        this.rate = properties.repairs().replayRate();
    }

    /** Says whether any record was left to take up. */
    boolean replaySome(SchemaChange change) {
        long[] ids = changes.unreplayed(change, RECORDS_A_REPAIR);
        if (ids.length == 0) {
            return false;
        }
        List<Outcome> outcomes = mender.forecast(RETRY, records.lock(ids));
        Map<Long, Withheld> failing = rejudge(recordsWith(Forecast.STILL_FAILS, outcomes));
        refiling.refile(failing);
        List<Outcome> rest = outcomes.stream()
                .filter(outcome -> !failing.containsKey(outcome.record().id()))
                .toList();
        if (!rest.isEmpty()) {
            retry(change, rest);
        }
        return true;
    }

    private Map<Long, Withheld> rejudge(List<HeldRecord> failing) {
        var withheld = new HashMap<Long, Withheld>();
        for (List<HeldRecord> chunk : Payloads.chunks(failing)) {
            payloads.messages(chunk).forEach((id, opener) -> {
                Message message = opener.get();
                RuleChain chain = judge.chainOf(message);
                if (judge.verdict(message, chain) instanceof Verdict.Rejected rejected) {
                    withheld.put(id, judge.withheld(message, chain, rejected));
                }
            });
        }
        return withheld;
    }

    private void retry(SchemaChange change, List<Outcome> outcomes) {
        SchemaChange.Approval approval = change.requireApproval();
        Instant now = clock.instant();
        String digest = Hashing.sha256()
                .hashString(
                        change.subject()
                                + outcomes.stream()
                                        .map(outcome -> outcome.record().id())
                                        .toList(),
                        UTF_8)
                .toString();
        Repair repair = repairs.save(new Repair(
                new Repair.Terms(RETRY, "Schema change %d: %s".formatted(change.id(), approval.reason()), null),
                digest,
                Set.of(requireNonNull(change.groupId())),
                Preview.of(outcomes),
                Audit.SYSTEM,
                now,
                keyring));
        repair.approve(approval.by(), digest, false, now);
        members.add(repair.id(), outcomes, false);
        List<HeldRecord> passing = recordsWith(Forecast.PASSES, outcomes);
        records.move(Transition.APPROVE_STANDING, passing, repair.id());
        audit.record(
                approval.by(),
                "REPAIR_APPROVED",
                repair.subject(),
                "With schema change %d: %s"
                        .formatted(change.id(), repair.preview().describe()));
        jobs.start(records.find(HeldRecords.ids(passing)), repair.id(), approval.by(), rate);
    }

    private static List<HeldRecord> recordsWith(Forecast forecast, List<Outcome> outcomes) {
        return outcomes.stream()
                .filter(outcome -> outcome.forecast() == forecast)
                .map(Outcome::record)
                .toList();
    }

    boolean hasArrived(SchemaChange change) {
        Integer group = change.groupId();
        return group == null
                || census.tallies(RecordFilter.ofGroup(group)).stream()
                        .noneMatch(tally -> tally.status() == Status.APPROVED || tally.status() == Status.REPLAYING);
    }
}
