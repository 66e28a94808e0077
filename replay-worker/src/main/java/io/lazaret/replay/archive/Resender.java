package io.lazaret.replay.archive;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.contract.Action;
import io.lazaret.core.erasure.Erased;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Rulebook;
import io.lazaret.core.rules.Verdict;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.wire.MessageReader;
import io.lazaret.core.wire.MessageWriter;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.kafka.TopicWriter;
import io.lazaret.replay.send.Preparer;
import io.lazaret.store.archive.ArchiveReplay;
import io.lazaret.store.archive.RawReferences;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.erasure.ErasureMarks;
import io.lazaret.store.judge.Judge;
import io.lazaret.store.judge.Judgement;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.quarantine.Quarantine;
import io.lazaret.store.quarantine.Status;
import io.lazaret.store.quarantine.Withheld;
import io.lazaret.store.schema.HeldTables;
import io.lazaret.store.schema.SchemaChange;
import io.lazaret.store.schema.SchemaChanges;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * Sends archived records to the valid topic again, under their own versions. A record that quarantine has ever held
 * goes only as its approved repair, whatever the rules now say of it. An erased one does not go at all. Every other passes the rules in force.
 */
@Component
final class Resender {
    private final Judge judge;
    private final Contracts contracts;
    private final RawReferences references;
    private final Preparer preparer;
    private final Quarantine quarantine;
    private final SchemaChanges changes;
    private final ErasureMarks marks;

    Resender(
            Judge judge,
            Contracts contracts,
            RawReferences references,
            Preparer preparer,
            Quarantine quarantine,
            SchemaChanges changes,
            ErasureMarks marks) {
        this.changes = changes;
        this.judge = judge;
        this.contracts = contracts;
        this.references = references;
        this.preparer = preparer;
        this.quarantine = quarantine;
        this.marks = marks;
    }

    /** Returns once Kafka has them all. */
    ArchiveReplay.Counts resend(ArchiveReplay job, List<TopicBatch.Entry> entries, TopicWriter valid) {
        var reader = new MessageReader();
        List<Message> messages =
                entries.stream().map(entry -> reader.read(entry.value())).toList();
        Erased erased = marks.current(job.source());
        var round = new Round(job, valid, heldRecords(job.source(), messages));
        for (int i = 0; i < entries.size(); i++) {
            if (!erased.covers(messages.get(i))) {
                round.take(entries.get(i), messages.get(i));
            }
        }
        // The records go first: a job that is cancelled after a crash must leave no hold that nobody can repair.
        quarantine.hold(round.withheld);
        round.sends.forEach(Runnable::run);
        valid.awaitAcknowledged();
        return new ArchiveReplay.Counts(round.sent, round.repaired, round.held, round.dropped);
    }

    private Map<String, List<HeldRecord>> heldRecords(String source, List<Message> messages) {
        var found = new HashMap<String, List<HeldRecord>>();
        messages.stream()
                .filter(message -> !(message instanceof Marker))
                .collect(Collectors.groupingBy(
                        message -> message instanceof Change change ? change.table() : TableName.ofStream(source),
                        Collectors.mapping(Resender::idOf, Collectors.toList())))
                .forEach((table, ids) -> found.putAll(references.heldRecords(source, table, ids)));
        return found;
    }

    private static String idOf(Message message) {
        return message instanceof Change change
                ? change.eventId()
                : ((RawEvent) message).provenance().recordId();
    }

    /** By record id. A repair that has not been sent yet is left to its own replay, and one that now fails is left out. */
    private Map<Long, Message> repairsOf(Collection<List<HeldRecord>> records) {
        List<HeldRecord> repaired = records.stream()
                .flatMap(List::stream)
                .filter(record -> record.status() == Status.REPLAYED || record.status() == Status.REPLAYING)
                .distinct()
                .toList();
        var repairs = new HashMap<Long, Message>();
        for (List<HeldRecord> chunk : Payloads.chunks(repaired)) {
            Preparer.Prepared prepared = preparer.prepare(chunk);
            prepared.stuck().forEach((why, stuck) -> {
                throw LazaretException.conflict(
                        "REPAIR_UNREADABLE",
                        "The repair of record %d cannot be applied again, and nothing was skipped. %s"
                                .formatted(stuck.get(0).id(), why));
            });
            repairs.putAll(prepared.messages());
        }
        return repairs;
    }

    private final class Round {
        private final ArchiveReplay job;
        private final TopicWriter valid;
        private final Map<String, List<HeldRecord>> heldRecords;
        private final Map<Long, Message> repairs;
        private final HeldTables heldTables;
        private final Rulebook rulebook = contracts.current();
        private final MessageWriter writer = new MessageWriter();
        private final List<Withheld> withheld = new ArrayList<>();
        private final List<Runnable> sends = new ArrayList<>();
        private long sent;
        private long repaired;
        private long held;
        private long dropped;

        Round(ArchiveReplay job, TopicWriter valid, Map<String, List<HeldRecord>> heldRecords) {
            this.job = job;
            this.heldTables = changes.holding(job.source());
            this.valid = valid;
            this.heldRecords = heldRecords;
            this.repairs = repairsOf(heldRecords.values());
        }

        void take(TopicBatch.Entry entry, Message message) {
            if (message instanceof Marker marker) {
                // A sweep is right only after all of its sync's rows, which only the replay of a gap is sure to have.
                if (!job.closesGapOf().isEmpty()
                        && !heldTables.hides(marker.table())
                        && entry.partition() < valid.topic().partitions()) {
                    sends.add(() -> valid.send(entry.partition(), null, entry.value()));
                }
                return;
            }
            boolean wasHeld = false;
            boolean wasRepaired = false;
            // A repair for one target goes ahead of the original, which that target might take by now.
            for (HeldRecord record : heldRecords.getOrDefault(idOf(message), List.of())) {
                boolean forAllTargets = record.cause().target() == null;
                Message repair = repairs.get(record.id());
                if (repair != null) {
                    send(repair);
                }
                wasHeld |= forAllTargets;
                wasRepaired |= forAllTargets && repair != null;
            }
            if (wasRepaired) {
                repaired++;
            } else if (wasHeld) {
                withhold(message);
                held++;
            } else {
                judge(entry, message);
            }
        }

        private void judge(TopicBatch.Entry entry, Message message) {
            RuleChain chain = Judge.chainOf(message, rulebook);
            Optional<SchemaChange> awaited = message instanceof Change change
                    ? heldTables.of(change.table(), change.version())
                    : Optional.empty();
            if (awaited.isPresent()) {
                withhold(message);
                withheld.add(
                        judge.withheld(message, chain, awaited.get().verdict()).waitingFor(awaited.get()));
                held++;
            } else if (message instanceof RawEvent raw) {
                Judgement judgement = judge.judge(raw, chain);
                if (judgement instanceof Judgement.Failed failed) {
                    reject(message, chain, failed.verdict());
                } else {
                    send(((Judgement.Passed) judgement).message());
                    sent++;
                }
            } else if (judge.verdict(message, chain) instanceof Verdict.Rejected rejected) {
                reject(message, chain, rejected);
            } else {
                sends.add(() -> valid.send(requireNonNull(entry.key()), entry.value()));
                sent++;
            }
        }

        private void reject(Message message, RuleChain chain, Verdict.Rejected verdict) {
            withhold(message);
            if (verdict.action() == Action.DROP) {
                dropped++;
            } else {
                withheld.add(judge.withheld(message, chain, verdict));
                held++;
            }
        }

        private void send(Message message) {
            sends.add(() -> valid.send(Wire.recordKey(message), writer.write(message)));
        }

        private void withhold(Message message) {
            if (message instanceof Change change && !heldTables.hides(change.table())) {
                sends.add(() -> valid.send(Wire.recordKey(change), writer.write(change.withheld())));
            }
        }
    }
}
