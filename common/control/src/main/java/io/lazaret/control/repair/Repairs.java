package io.lazaret.control.repair;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.lazaret.control.browse.Page;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayRepair;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.patch.Documents;
import io.lazaret.core.patch.Patch;
import io.lazaret.core.patch.Remedy;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.config.RepairProperties;
import io.lazaret.platform.crypto.KeyedHash;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.job.ReplayJobs;
import io.lazaret.store.quarantine.Census;
import io.lazaret.store.quarantine.Hash;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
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
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Proposing and deciding repairs. Each act and its audit entry are one transaction. */
@Service
@MayRepair
@Transactional
public class Repairs {
    private static final int LONGEST_TEXT = 2_000;
    private static final Duration LONGEST_STANDING = Duration.ofDays(90);

    private final RepairRepository repairs;
    private final Members members;
    private final HeldRecords records;
    private final Census census;
    private final Mender mender;
    private final GuessLimit guesses;
    private final ReplayJobs jobs;
    private final RepairViews views;
    private final Audit audit;
    private final Keyring keyring;
    private final KeyedHash digests;
    private final Clock clock;
    private final RepairProperties settings;

    Repairs(
            RepairRepository repairs,
            Members members,
            HeldRecords records,
            Census census,
            Mender mender,
            GuessLimit guesses,
            ReplayJobs jobs,
            RepairViews views,
            Audit audit,
            Keyring keyring,
            Clock clock,
            LazaretProperties properties) {
        this.repairs = repairs;
        this.members = members;
        this.records = records;
        this.census = census;
        this.mender = mender;
        this.guesses = guesses;
        this.jobs = jobs;
        this.views = views;
        this.audit = audit;
        this.keyring = keyring;
        this.digests = keyring.hash("repair digest 1");
        this.clock = clock;
        this.settings = properties.repairs();
    }

    /** Runs the whole chain and saves nothing but an audit entry, since even counts say something about the records. */
    @Narrowed(Right.REPAIR)
    public PreviewView preview(Proposal proposal) {
        Remedy remedy = proposal.remedy();
        Patch patch = Patch.of(remedy);
        Selection.Chosen chosen = proposal.selection().resolve(census, Status.QUARANTINED, Right.REPAIR);
        List<Outcome> outcomes = forecast(remedy, chosen, records.find(chosen.ids()));
        audit.record(
                Actor.current().name(),
                "REPAIR_PREVIEWED",
                "record:" + outcomes.get(0).record().id(),
                Preview.of(outcomes).describe());
        return views.preview(patch, outcomes, chosen.leftOver());
    }

    /** Freezes the records that wait, previews the repair on them, and puts it in the approvers' inbox. */
    @Narrowed(Right.REPAIR)
    public RepairView propose(Proposal proposal) {
        Instant now = clock.instant();
        var terms =
                new Repair.Terms(proposal.remedy(), requireText("reason", proposal.reason()), proposal.standingUntil());
        checkStanding(terms, now);
        Selection.Chosen chosen = proposal.selection().resolve(census, Status.QUARANTINED, Right.REPAIR);
        List<Outcome> outcomes = forecast(terms.remedy(), chosen, records.lock(chosen.ids()));
        List<HeldRecord> joining = outcomes.stream()
                .filter(outcome -> outcome.forecast().joins())
                .map(Outcome::record)
                .toList();
        if (joining.isEmpty()) {
            throw nothingToRepair(outcomes);
        }
        String author = Actor.current().name();
        Set<Integer> groupIds =
                joining.stream().map(record -> record.group().id()).collect(Collectors.toSet());
        Repair repair = repairs.save(
                new Repair(terms, digest(terms, outcomes), groupIds, Preview.of(outcomes), author, now, keyring));
        members.add(repair.id(), outcomes, false);
        records.move(Transition.PROPOSE, joining, repair.id());
        audit.record(
                author,
                "REPAIR_PROPOSED",
                repair.subject(),
                "%s: %s; digest %s".formatted(repair.action(), repair.preview().describe(), repair.digest()));
        return views.full(repair, chosen.leftOver());
    }

    /** Approves exactly what was previewed. Members that were superseded meanwhile stay so, and the replay lists them. */
    @Narrowed(Right.REPAIR)
    public RepairView approve(long id, String digest, boolean replay) {
        String approver = Actor.current().name();
        Repair repair = permitted(Right.REPAIR, repairs.lock(id));
        repair.approve(approver, digest, settings.secondApprover(), clock.instant());
        long[] frozen = members.joined(id);
        List<HeldRecord> waiting = waitingFor(repair, frozen, Transition.APPROVE);
        boolean drop = repair.action() == Remedy.Action.DROP;
        records.move(drop ? Transition.DROP : Transition.APPROVE, waiting, id);
        String alone = approver.equals(repair.author())
                ? "; approved by its author, because lazaret.repairs.second-approver is off"
                : "";
        audit.record(
                approver,
                "REPAIR_APPROVED",
                repair.subject(),
                "%d %s, %d superseded meanwhile; digest %s%s"
                        .formatted(
                                waiting.size(),
                                drop ? "dropped" : "approved",
                                frozen.length - waiting.size(),
                                digest,
                                alone));
        if (replay && !drop) {
            jobs.start(records.find(frozen), id, approver, settings.replayRate());
        }
        return views.full(repair, 0);
    }

    @Narrowed(Right.REPAIR)
    public RepairView reject(long id, @Nullable String comment) {
        String approver = Actor.current().name();
        Repair repair = permitted(Right.REPAIR, repairs.lock(id));
        repair.reject(approver, requireText("comment", comment), clock.instant(), keyring);
        return release(repair, approver, "REPAIR_REJECTED", "%s rejected repair %d.");
    }

    /** Ends a pending, approved or standing repair. Its records that have not left go back to quarantine. */
    @Narrowed(Right.REPAIR)
    public RepairView withdraw(long id) {
        String actor = Actor.current().name();
        Repair repair = permitted(Right.REPAIR, repairs.lock(id));
        repair.withdraw(actor, clock.instant());
        return release(repair, actor, "REPAIR_WITHDRAWN", "%s withdrew repair %d.");
    }

    @Narrowed(Right.BROWSE)
    @Transactional(readOnly = true)
    public RepairView get(long id) {
        return views.full(permitted(Right.BROWSE, repairs.get(id)), 0);
    }

    /** Newest first. Those that are {@code PENDING} are the inbox. */
    @Narrowed(Right.BROWSE)
    @Transactional(readOnly = true)
    public Page<RepairView> list(Repair.@Nullable State status, Page.Request request) {
        Set<Repair.State> statuses = status == null ? EnumSet.allOf(Repair.State.class) : Set.of(status);
        return request.fetchNewest(
                        (before, limit) ->
                                repairs.findByStatusInAndIdLessThanOrderByIdDesc(statuses, before, Limit.of(limit)),
                        this::isVisible,
                        Repair::id)
                .map(views::brief);
    }

    @Narrowed(Right.BROWSE)
    @Transactional(readOnly = true)
    public long pendingCount() {
        return Actor.current().may(Right.BROWSE, null)
                ? repairs.countByStatus(Repair.State.PENDING)
                : repairs.findByStatus(Repair.State.PENDING).stream()
                        .filter(this::isVisible)
                        .count();
    }

    @Narrowed(Right.BROWSE)
    @Transactional(readOnly = true)
    public List<RepairView> standing() {
        return repairs.standing(clock.instant()).stream()
                .filter(this::isVisible)
                .map(views::brief)
                .toList();
    }

    /** Accounts for every record that the repair was meant for, and for each use of a standing one. */
    @Narrowed(Right.BROWSE)
    @Transactional(readOnly = true)
    public Page<Members.Member> records(long id, @Nullable Forecast forecast, Page.Request request) {
        long known = permitted(Right.BROWSE, repairs.get(id)).id();
        return request.fetch(
                limit -> members.ofRepair(known, forecast, request.after(), limit), Members.Member::recordId);
    }

    private List<Outcome> forecast(Remedy remedy, Selection.Chosen chosen, List<HeldRecord> found) {
        guesses.count(remedy, Selection.requireAll(chosen.ids(), found, Right.REPAIR));
        return mender.forecast(remedy, found);
    }

    private Repair permitted(Right right, Repair repair) {
        Actor.current().requireForAll(right, views.sourcesOf(repair));
        return repair;
    }

    private boolean isVisible(Repair repair) {
        return Actor.current().mayForAll(Right.BROWSE, views.sourcesOf(repair));
    }

    private RepairView release(Repair repair, String actor, String action, String remark) {
        List<HeldRecord> waiting = waitingFor(repair, members.joined(repair.id()), Transition.RELEASE);
        records.move(Transition.RELEASE, waiting, remark.formatted(actor, repair.id()));
        audit.record(actor, action, repair.subject(), "%d back in quarantine".formatted(waiting.size()));
        return views.full(repair, 0);
    }

    private List<HeldRecord> waitingFor(Repair repair, long[] ids, Transition transition) {
        return records.lock(ids).stream()
                .filter(record ->
                        transition.startsAt(record.status()) && Objects.equals(record.repairId(), repair.id()))
                .toList();
    }

    /** Keyed, because a plain hash of a short patch would give its values away. */
    private String digest(Repair.Terms terms, List<Outcome> outcomes) {
        var content = Hashing.sha256().newHasher().putBytes(Documents.write(terms));
        for (Outcome outcome : outcomes) {
            byte[] output = Objects.requireNonNullElse(outcome.output(), new byte[0]);
            content.putLong(outcome.record().id())
                    .putBytes(outcome.record().payloadHash().bytes())
                    .putString(outcome.forecast().name(), UTF_8)
                    .putInt(output.length)
                    .putBytes(output);
        }
        return new Hash(digests.of(content.hash().asBytes())).toString();
    }

    private static void checkStanding(Repair.Terms terms, Instant now) {
        Instant until = terms.standingUntil();
        if (until == null) {
            return;
        }
        if (terms.remedy().action() != Remedy.Action.PATCH || terms.remedy().replacement() != null) {
            throw LazaretException.invalid(
                    "BAD_STANDING_REPAIR",
                    "Only a patch can stand: a retry, a drop or a replacement is for records that someone has seen. Nothing was saved.");
        }
        if (!until.isAfter(now) || until.isAfter(now.plus(LONGEST_STANDING))) {
            throw LazaretException.invalid(
                    "BAD_STANDING_REPAIR",
                    "A standing repair must expire within the next %d days. Nothing was saved."
                            .formatted(LONGEST_STANDING.toDays()));
        }
    }

    private static String requireText(String name, @Nullable String text) {
        if (text == null || text.isBlank() || text.length() > LONGEST_TEXT) {
            throw LazaretException.invalid(
                    "BAD_" + name.toUpperCase(Locale.ROOT),
                    "Give a %s of up to %d characters. Nothing was saved.".formatted(name, LONGEST_TEXT));
        }
        return text.strip();
    }

    private static LazaretException nothingToRepair(List<Outcome> outcomes) {
        Outcome first = outcomes.stream()
                .filter(outcome -> outcome.record().status() == Status.QUARANTINED)
                .findFirst()
                .orElse(outcomes.get(0));
        String text = "None of the chosen records can take this repair. Record %d: %s Nothing was saved."
                .formatted(first.record().id(), first.remark());
        return first.record().status() == Status.QUARANTINED
                ? LazaretException.invalid("PATCH_DOES_NOT_APPLY", text)
                : LazaretException.conflict("STALE_RECORDS", text + " Reload the list.");
    }
}
