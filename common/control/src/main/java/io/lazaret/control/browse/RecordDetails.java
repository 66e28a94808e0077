package io.lazaret.control.browse;

import static java.util.Objects.requireNonNull;

import io.lazaret.control.browse.RecordDetail.Entry;
import io.lazaret.control.browse.RecordDetail.Fact;
import io.lazaret.control.browse.RecordDetail.FieldView;
import io.lazaret.control.browse.RecordDetail.Revision;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Origin;
import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.mask.Masks;
import io.lazaret.core.patch.Documents;
import io.lazaret.core.patch.Patch;
import io.lazaret.core.version.Lsn;
import io.lazaret.platform.crypto.Keyring;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.KeptOut;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.quarantine.Reason;
import io.lazaret.store.quarantine.Status;
import io.lazaret.store.repair.Forecast;
import io.lazaret.store.repair.Members;
import io.lazaret.store.repair.Mender;
import io.lazaret.store.repair.Repair;
import io.lazaret.store.repair.RepairRepository;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Puts one record's page together. */
@Component
class RecordDetails {
    private final RecordViews views;
    private final Payloads payloads;
    private final KeptOut keptOut;
    private final Mender mender;
    private final Members members;
    private final RepairRepository repairs;
    private final Keyring keyring;

    RecordDetails(
            RecordViews views,
            Payloads payloads,
            KeptOut keptOut,
            Mender mender,
            Members members,
            RepairRepository repairs,
            Keyring keyring) {
        this.views = views;
        this.payloads = payloads;
        this.keptOut = keptOut;
        this.mender = mender;
        this.members = members;
        this.repairs = repairs;
        this.keyring = keyring;
    }

    RecordDetail of(HeldRecord record) {
        RecordView view = views.of(List.of(record)).get(0);
        Message message = record.status() == Status.ERASED ? null : payloads.message(record);
        Masks masks = mender.chainOf(record.cause()).masks();
        ObjectNode document = message == null ? null : mender.document(message);
        JsonNode payload = document != null
                ? masks.mask(document)
                : message instanceof RawEvent raw
                        ? StringNode.valueOf(Masks.ofBytes(raw.bytes()))
                        : NullNode.getInstance();
        List<String> key = message instanceof Change change ? change.key().names() : List.of();

        List<String> lacking = keptOut.of(record);
        var revisions = new ArrayList<Revision>();
        var history = new ArrayList<Entry>();
        history.add(new Entry(
                record.firstSeenAt(), Audit.SYSTEM, "held it for " + String.join(", ", view.reasonCodes()), null));
        for (Members.Member member : members.ofRecord(record.id())) {
            if (member.forecast().joins()) {
                Repair repair = repairs.get(member.repairId());
                revisions.add(revision(record, member, repair));
                history.addAll(historyOf(member, repair));
            }
        }
        if (record.remark() != null
                || record.status() == Status.REPLAYING
                || !record.status().isOpen()) {
            String text = "marked it " + record.status() + (record.remark() == null ? "" : ". " + record.remark());
            history.add(new Entry(record.changedAt(), Audit.SYSTEM, text, record.repairId()));
        }
        return new RecordDetail(
                view,
                payload,
                document == null
                        ? List.of()
                        : fields(payload, view.reasons(), key, masks).stream()
                                .filter(field -> !lacking.contains(field.name()))
                                .toList(),
                lacking,
                revisions,
                message == null ? List.of() : lineage(record, message),
                history);
    }

    private static List<FieldView> fields(JsonNode payload, List<Reason> reasons, List<String> key, Masks masks) {
        List<String> failing = reasons.stream()
                .map(Reason::field)
                .filter(field -> field != null && field.startsWith("/"))
                .toList();
        var leaves = new LinkedHashMap<>(Documents.leaves(payload));
        leaves.remove("");
        failing.stream()
                .filter(path -> payload.at(path).isMissingNode())
                .forEach(path -> leaves.put(path, NullNode.getInstance()));
        return leaves.entrySet().stream()
                .map(leaf -> {
                    String path = leaf.getKey();
                    String name = FieldChange.nameOf(path);
                    return new FieldView(
                            path,
                            name,
                            FieldChange.textOf(leaf.getValue()),
                            !masks.isOpen(path),
                            failing.stream().anyMatch(field -> Documents.isWithin(path, field)),
                            key.contains(name));
                })
                .toList();
    }

    private Revision revision(HeldRecord record, Members.Member member, Repair repair) {
        Supplier<ObjectNode> output =
                members.outputs(repair.id(), new long[] {record.id()}).get(record.id());
        return new Revision(
                repair.id(),
                repair.action(),
                repair.status(),
                repair.author(),
                repair.reason(keyring),
                repair.decidedBy(),
                repair.comment(keyring),
                member.ruleVersion(),
                member.forecast(),
                member.remark(),
                output == null ? List.of() : views.changes(record, Patch.of(repair.remedy(keyring)), output.get()));
    }

    private static List<Entry> historyOf(Members.Member member, Repair repair) {
        long id = repair.id();
        if (member.standing()) {
            String verb = member.forecast() == Forecast.PASSES ? "applied" : "tried";
            return List.of(new Entry(
                    member.addedAt(),
                    Audit.SYSTEM,
                    "%s standing repair %d, which %s approved".formatted(verb, id, repair.decidedBy()),
                    id));
        }
        var entries = new ArrayList<Entry>();
        entries.add(new Entry(repair.proposedAt(), repair.author(), "proposed repair " + id, id));
        if (repair.decidedBy() != null) {
            String verb = repair.status() == Repair.State.REJECTED ? "rejected" : "approved";
            entries.add(new Entry(requireNonNull(repair.decidedAt()), repair.decidedBy(), verb + " repair " + id, id));
        }
        if (repair.withdrawnBy() != null) {
            entries.add(
                    new Entry(requireNonNull(repair.withdrawnAt()), repair.withdrawnBy(), "withdrew repair " + id, id));
        }
        return entries;
    }

    private static List<Fact> lineage(HeldRecord record, Message message) {
        if (message instanceof Change change) {
            Origin origin = change.origin();
            return List.of(
                    new Fact("Operation", change.operation().name()),
                    new Fact("Committed at", origin.committedAt().toString()),
                    new Fact("Transaction", Long.toString(origin.transactionId())),
                    new Fact("LSN", Lsn.format(origin.lsn())),
                    new Fact("Captured at", origin.capturedAt().toString()),
                    new Fact("Version", record.sentVersion().toString()));
        }
        Provenance provenance = Provenance.of(message);
        return List.of(
                new Fact("Batch", provenance.batch()),
                new Fact("Line", Long.toString(provenance.line())),
                new Fact("Received at", provenance.receivedAt().toString()),
                new Fact("Revision", Integer.toString(record.revision())));
    }
}
