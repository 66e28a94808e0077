package io.lazaret.replay.send;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.event.Message;
import io.lazaret.core.patch.Remedy;
import io.lazaret.platform.work.Failures;
import io.lazaret.store.erasure.ErasureMarks;
import io.lazaret.store.judge.Judgement;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.repair.Members;
import io.lazaret.store.repair.Mender;
import io.lazaret.store.repair.Repair;
import io.lazaret.store.repair.RepairRepository;
import io.lazaret.store.repair.Reruns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Turns claimed records into the messages that their approved repairs make of them, under the rules in force now. */
@Component
public class Preparer {
    /**
     * Each record is in one of the three.
     *
     * @param failing by the reason why they cannot pass
     * @param stuck by the failure that kept them from being judged, which may go away
     */
    public record Prepared(
            Map<Long, Message> messages, Map<String, List<HeldRecord>> failing, Map<String, List<HeldRecord>> stuck) {}

    private final Reruns reruns;
    private final RepairRepository repairs;
    private final Members members;
    private final ErasureMarks marks;

    Preparer(Reruns reruns, RepairRepository repairs, Members members, ErasureMarks marks) {
        this.reruns = reruns;
        this.repairs = repairs;
        this.members = members;
        this.marks = marks;
    }

    public Prepared prepare(List<HeldRecord> records) {
        var prepared = new Prepared(new HashMap<>(), new HashMap<>(), new HashMap<>());
        Reruns.Batch batch = reruns.of(records);
        records.stream()
                .collect(Collectors.groupingBy(record -> requireNonNull(record.repairId())))
                .forEach((repairId, ofRepair) -> {
                    Repair repair = repairs.get(repairId);
                    if (repair.status() != Repair.State.APPROVED) {
                        prepared.failing()
                                .put("%s withdrew repair %d.".formatted(repair.withdrawnBy(), repairId), ofRepair);
                        return;
                    }
                    Map<Long, Supplier<ObjectNode>> outputs = members.outputs(repairId, HeldRecords.ids(ofRepair));
                    for (HeldRecord record : ofRepair) {
                        prepare(
                                record,
                                prepared,
                                () -> batch.rerun(
                                        record,
                                        batch.message(record),
                                        repair.action() == Remedy.Action.RETRY
                                                ? null
                                                : requireNonNull(outputs.get(record.id()))
                                                        .get(),
                                        record.revision()));
                    }
                });
        return prepared;
    }

    private void prepare(HeldRecord record, Prepared prepared, Supplier<Judgement> chain) {
        try {
            Judgement judgement = chain.get();
            if (judgement instanceof Judgement.Failed failed) {
                add(
                        prepared.failing(),
                        "It still fails after repair %d. %s".formatted(record.repairId(), Mender.describe(failed)),
                        record);
            } else if (marks.current(record.cause().source()).covers(((Judgement.Passed) judgement).message())) {
                add(
                        prepared.failing(),
                        "An erasure covers what repair %d makes of it.".formatted(record.repairId()),
                        record);
            } else {
                prepared.messages().put(record.id(), ((Judgement.Passed) judgement).message());
            }
        } catch (DataAccessException e) {
            // The store's outage is no fault of this record.
            throw e;
        } catch (RuntimeException e) {
            add(prepared.stuck(), Failures.describe(e), record);
        }
    }

    private static void add(Map<String, List<HeldRecord>> byReason, String why, HeldRecord record) {
        byReason.computeIfAbsent(why, unused -> new ArrayList<>()).add(record);
    }
}
