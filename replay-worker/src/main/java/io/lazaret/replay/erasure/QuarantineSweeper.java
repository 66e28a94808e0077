package io.lazaret.replay.erasure;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.erasure.Erasable;
import io.lazaret.core.erasure.Erased;
import io.lazaret.core.erasure.Mark;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Provenance;
import io.lazaret.store.erasure.ErasureMarks;
import io.lazaret.store.erasure.Traces;
import io.lazaret.store.quarantine.Disposal;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.quarantine.RecordKeys;
import io.lazaret.store.repair.Members;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Searches held records, open or closed, and what repairs have made of them. */
@Component
final class QuarantineSweeper {
    private final Disposal disposal;
    private final HeldRecords records;
    private final RecordKeys keys;
    private final Payloads payloads;
    private final Members members;
    private final ErasureMarks marks;

    QuarantineSweeper(
            Disposal disposal,
            HeldRecords records,
            RecordKeys keys,
            Payloads payloads,
            Members members,
            ErasureMarks marks) {
        this.disposal = disposal;
        this.records = records;
        this.keys = keys;
        this.payloads = payloads;
        this.members = members;
        this.marks = marks;
    }

    /** Returns marks for the records that only a repair ties to what is erased, by which the other stores know them. */
    List<Mark> sweep(long erasureId, Sweep sweep) {
        var derived = new ArrayList<Mark>();
        for (List<HeldRecord> some = disposal.unerased(sweep.source(), 0);
                !some.isEmpty();
                some = disposal.unerased(
                        sweep.source(), some.get(some.size() - 1).id())) {
            sweep.shift().keepAlive();
            List<HeldRecord> watched = some.stream()
                    .filter(record -> sweep.erased().watches(record.cause().table()))
                    .toList();
            Payloads.chunks(watched).forEach(chunk -> derived.addAll(sweep(erasureId, chunk, sweep)));
        }
        return derived;
    }

    private List<Mark> sweep(long erasureId, List<HeldRecord> chunk, Sweep sweep) {
        Erased erased = sweep.erased();
        Map<Long, List<Message>> messages = payloads.firstAndRepeat(chunk);
        Map<Long, List<ObjectNode>> outputs = members.outputsOf(HeldRecords.ids(chunk));
        var doomed = new ArrayList<HeldRecord>();
        var trimmed = new HashMap<Long, List<Message>>();
        var tiedByRepair = new ArrayList<Erasable>();
        long revisions = 0;
        for (HeldRecord record : chunk) {
            List<Message> held = messages.getOrDefault(record.id(), List.of());
            List<ObjectNode> repaired = outputs.getOrDefault(record.id(), List.of());
            boolean covered = held.stream().anyMatch(erased::covers);
            if (covered
                    || (!held.isEmpty()
                            && repaired.stream()
                                    .anyMatch(output ->
                                            erased.covers(record.cause().table(), output)))) {
                doomed.add(record);
                revisions += repaired.size();
                if (!covered) {
                    tiedByRepair.add(identityOf(held.get(0)));
                }
            } else {
                List<Message> remainders = held.stream()
                        .map(message -> requireNonNull(erased.remainderOf(message)))
                        .toList();
                if (!remainders.equals(held)) {
                    trimmed.put(record.id(), remainders);
                }
            }
        }
        List<Mark> derived = marks.marksFor(sweep.source(), tiedByRepair, false);
        if (!doomed.isEmpty() || !trimmed.isEmpty()) {
            sweep.tallying().count(Traces.inQuarantine(doomed.size() + trimmed.size(), revisions), () -> {
                marks.add(erasureId, sweep.source(), derived);
                disposal.erase(erasureId, doomed);
                trimmed.forEach(payloads::replace);
            });
        }
        return derived;
    }

    private static Erasable identityOf(Message message) {
        if (message instanceof Change change) {
            return new Erasable(change.table(), change.key());
        }
        Provenance from = Provenance.of(message);
        return Erasable.ofLine(message.source(), from.batch(), from.line());
    }

    /** The row of the held change with this id. */
    Optional<Erasable> rowOf(String source, String changeId) {
        return records.lookUp(List.of(keys.lookupOf(changeId))).stream()
                .filter(record -> record.cause().source().equals(source))
                .findFirst()
                .map(record -> identityOf(payloads.message(record)));
    }
}
