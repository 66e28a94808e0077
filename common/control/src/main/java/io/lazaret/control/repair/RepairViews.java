package io.lazaret.control.repair;

import static java.util.Objects.requireNonNull;

import io.lazaret.control.browse.FieldChange;
import io.lazaret.control.browse.RecordViews;
import io.lazaret.control.repair.PreviewView.Sample;
import io.lazaret.control.repair.RepairView.StepView;
import io.lazaret.control.security.Actor;
import io.lazaret.control.security.Right;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.mask.Masks;
import io.lazaret.core.patch.Documents;
import io.lazaret.core.patch.Patch;
import io.lazaret.core.patch.Step;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.store.job.ReplayJob;
import io.lazaret.store.job.ReplayJobs;
import io.lazaret.store.quarantine.Cause;
import io.lazaret.store.quarantine.Groups;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.repair.Forecast;
import io.lazaret.store.repair.Members;
import io.lazaret.store.repair.Mender;
import io.lazaret.store.repair.Outcome;
import io.lazaret.store.repair.Preview;
import io.lazaret.store.repair.Repair;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns repairs into what people may see. A value that is typed into a masked field is masked from then on. */
@Component
class RepairViews {
    private static final int SAMPLES = 3;
    private static final int REMARKS = 10;
    private static final int REPLAYS = 3;

    private final Groups groups;
    private final HeldRecords records;
    private final RecordViews recordViews;
    private final Members members;
    private final ReplayJobs jobs;
    private final Mender mender;
    private final Keyring keyring;
    private final Clock clock;
    private final boolean secondApprover;

    RepairViews(
            Groups groups,
            HeldRecords records,
            RecordViews recordViews,
            Members members,
            ReplayJobs jobs,
            Mender mender,
            Keyring keyring,
            Clock clock,
            LazaretProperties properties) {
        this.groups = groups;
        this.records = records;
        this.recordViews = recordViews;
        this.members = members;
        this.jobs = jobs;
        this.mender = mender;
        this.keyring = keyring;
        this.clock = clock;
        this.secondApprover = properties.repairs().secondApprover();
    }

    List<String> sourcesOf(Repair repair) {
        return repair.groupIds().stream()
                .map(id -> groups.get(id).cause().source())
                .distinct()
                .toList();
    }

    RepairView brief(Repair repair) {
        return view(repair, preview(repair.preview(), 0, List.of(), List.of()), List.of());
    }

    RepairView full(Repair repair, long leftOver) {
        Patch patch = Patch.of(repair.remedy(keyring));
        List<Sample> samples = Stream.of(Forecast.PASSES, Forecast.STILL_FAILS)
                .filter(forecast -> (forecast == Forecast.PASSES
                                ? repair.preview().willPass()
                                : repair.preview().stillFail())
                        > 0)
                .flatMap(forecast -> members.ofRepair(repair.id(), forecast, 0, SAMPLES).stream())
                .map(member -> {
                    Supplier<ObjectNode> output = members.outputs(repair.id(), new long[] {member.recordId()})
                            .get(member.recordId());
                    return sample(
                            records.get(member.recordId()),
                            member.forecast(),
                            member.remark(),
                            patch,
                            output == null ? null : output.get());
                })
                .toList();
        return view(
                repair,
                preview(repair.preview(), leftOver, members.remarks(repair.id(), REMARKS), samples),
                jobs.ofRepair(repair.id(), REPLAYS));
    }

    /** The preview of a repair that is not saved. */
    PreviewView preview(Patch patch, List<Outcome> outcomes, long leftOver) {
        List<Sample> samples = Stream.of(Forecast.PASSES, Forecast.STILL_FAILS)
                .flatMap(forecast -> outcomes.stream()
                        .filter(outcome -> outcome.forecast() == forecast)
                        .limit(SAMPLES))
                .map(outcome -> {
                    byte[] output = outcome.output();
                    return sample(
                            outcome.record(),
                            outcome.forecast(),
                            outcome.remark(),
                            patch,
                            output == null ? null : Documents.read(output, ObjectNode.class));
                })
                .toList();
        List<Members.Remark> remarks = outcomes.stream()
                .filter(outcome -> outcome.remark() != null)
                .collect(Collectors.groupingBy(
                        outcome -> Map.entry(outcome.forecast(), requireNonNull(outcome.remark())),
                        Collectors.counting()))
                .entrySet()
                .stream()
                .map(kind ->
                        new Members.Remark(kind.getKey().getKey(), kind.getKey().getValue(), kind.getValue()))
                .sorted(Comparator.comparingLong(Members.Remark::records).reversed())
                .limit(REMARKS)
                .toList();
        return preview(Preview.of(outcomes), leftOver, remarks, samples);
    }

    private static PreviewView preview(
            Preview counts, long leftOver, List<Members.Remark> remarks, List<Sample> samples) {
        return new PreviewView(
                counts.willPass(),
                counts.stillFail(),
                counts.superseded(),
                counts.skipped(),
                leftOver,
                remarks,
                samples);
    }

    private Sample sample(
            HeldRecord record, Forecast forecast, @Nullable String remark, Patch patch, @Nullable ObjectNode output) {
        return new Sample(
                record.id(),
                recordViews.of(List.of(record)).get(0).key(),
                forecast,
                remark,
                output == null ? List.of() : changes(record, patch, output));
    }

    /** A sample whose payload does not open must not keep the rest of its repair from being approved. */
    private List<FieldChange> changes(HeldRecord record, Patch patch, ObjectNode output) {
        try {
            return recordViews.changes(record, patch, output);
        } catch (LazaretException e) {
            return List.of();
        }
    }

    private RepairView view(Repair repair, PreviewView preview, List<ReplayJob> replays) {
        List<Cause> causes =
                repair.groupIds().stream().map(id -> groups.get(id).cause()).toList();
        Actor actor = Actor.current();
        boolean approver = actor.mayForAll(Right.REPAIR, sourcesOf(repair));
        return new RepairView(
                repair.id(),
                repair.digest(),
                repair.status(),
                repair.action(),
                causes.stream()
                        .map(cause -> cause.source() + "." + cause.table().id())
                        .distinct()
                        .toList(),
                causes.stream()
                        .flatMap(cause -> cause.reasonCodes().stream())
                        .distinct()
                        .toList(),
                repair.groupIds(),
                repair.preview().members(),
                steps(
                        Patch.of(repair.remedy(keyring)),
                        causes.stream()
                                .map(cause -> mender.chainOf(cause).masks())
                                .distinct()
                                .toList()),
                repair.author(),
                repair.reason(keyring),
                repair.proposedAt(),
                repair.standingUntil(),
                repair.isStanding(clock.instant()),
                repair.standingUntil() == null ? 0 : members.standingUses(repair.id()),
                repair.decidedBy(),
                repair.decidedAt(),
                repair.comment(keyring),
                repair.withdrawnBy(),
                preview,
                replays,
                approver
                        && repair.status() == Repair.State.PENDING
                        && !(secondApprover && actor.name().equals(repair.author())),
                approver && repair.mayBeWithdrawn());
    }

    private static List<StepView> steps(Patch patch, List<Masks> masks) {
        var steps = new ArrayList<StepView>();
        ObjectNode replacement = patch.replacement();
        if (replacement != null) {
            steps.add(new StepView("replacement", "", null, masked("", replacement, masks), null));
        }
        for (Step step : patch.steps()) {
            JsonNode value = step.value();
            steps.add(new StepView(
                    step.op().keyword(),
                    step.path(),
                    step.from(),
                    value == null ? null : masked(step.path(), value, masks),
                    step.expression() == null ? null : step.expression().toString()));
        }
        return steps;
    }

    /** A repair may span contracts, and then shows only what all of them show. */
    private static String masked(String pointer, JsonNode value, List<Masks> masks) {
        JsonNode shown = value;
        for (Masks each : masks) {
            shown = each.mask(pointer, shown);
        }
        return shown.toString();
    }
}
