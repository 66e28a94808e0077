package io.lazaret.validation.route;

import io.lazaret.core.contract.Action;
import io.lazaret.core.erasure.Erased;
import io.lazaret.core.event.Barrier;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Marker;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Operation;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Rulebook;
import io.lazaret.core.rules.Verdict;
import io.lazaret.core.rules.Violation;
import io.lazaret.core.wire.ChangeHead;
import io.lazaret.core.wire.MessageReader;
import io.lazaret.core.wire.MessageWriter;
import io.lazaret.core.wire.Wire;
import io.lazaret.platform.config.GateProperties;
import io.lazaret.platform.kafka.TopicBatch;
import io.lazaret.platform.kafka.TopicWriter;
import io.lazaret.store.count.Outcome;
import io.lazaret.store.count.Tally;
import io.lazaret.store.judge.Judge;
import io.lazaret.store.judge.Judgement;
import io.lazaret.store.quarantine.Admission;
import io.lazaret.store.quarantine.Withheld;
import io.lazaret.store.schema.HeldTables;
import io.lazaret.store.schema.SchemaChange;
import io.lazaret.store.shadow.Shadow;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Judges and publishes the records of one batch, and remembers what the store must be told of them. */
final class Round {
    private record Rejection(
            Message message,
            RuleChain chain,
            Verdict.Rejected verdict,
            Tally.Scope scope,
            @Nullable SchemaChange awaited) {
        Rejection(Message message, RuleChain chain, Verdict.Rejected verdict, Tally.Scope scope) {
            this(message, chain, verdict, scope, null);
        }
    }

    private final String source;
    private final TopicWriter valid;
    private final Editions editions;
    private final ValidationStores stores;
    private final MessageReader reader = new MessageReader();
    private final MessageWriter writer = new MessageWriter();

    private final Redeliveries redeliveries;
    private final Erased erased;
    private final Set<String> batchesWithErased = new HashSet<>();
    private final Tally tally = new Tally();
    private final List<Rejection> held = new ArrayList<>();
    private final Map<Integer, Barrier> barriers = new HashMap<>();
    private Rulebook rulebook = Rulebook.EMPTY;
    private @Nullable HeldTables heldTables;
    private @Nullable List<Shadow> shadows;

    // Neighbouring records nearly always share their time.
    private Instant lastTime = Instant.EPOCH;
    private LocalDate lastDay = LocalDate.EPOCH;

    /** The first record whose rule has the action {@code fail}. Nothing after it is published. */
    private @Nullable Rejection failure;

    Round(String source, TopicWriter valid, Editions editions, ValidationStores stores) {
        this.source = source;
        this.valid = valid;
        this.editions = editions;
        this.stores = stores;
        redeliveries = new Redeliveries(source, stores.progress());
        erased = stores.marks().current(source);
    }

    /** Says how many entries it took. That is all of them, unless a rule has failed the source. */
    int route(List<TopicBatch.Entry> entries) {
        int taken = 0;
        while (taken < entries.size() && (failure == null || failsToo(entries.get(taken)))) {
            route(entries.get(taken++));
        }
        return taken;
    }

    /** Records that fail in a row are held together, so that they do not each need a release. */
    private boolean failsToo(TopicBatch.Entry entry) {
        Message message = reader.read(entry.value());
        return (message instanceof Change || message instanceof RawEvent)
                && stores.judge().verdict(message, Judge.chainOf(message, rulebookOf(entry)))
                        instanceof Verdict.Rejected rejected
                && rejected.action() == Action.FAIL;
    }

    private void route(TopicBatch.Entry entry) {
        ChangeHead head = reader.head(entry.value());
        if (head != null) {
            routeChange(entry, head);
            return;
        }
        Message message = reader.read(entry.value());
        if (message instanceof RawEvent event) {
            routeEvent(entry, event);
            return;
        }
        if (message instanceof Marker marker && heldTables().hides(marker.table())) {
            return;
        }
        if (message instanceof Barrier barrier) {
            barriers.merge(
                    entry.partition(), barrier, (kept, next) -> kept.version().isAfter(next.version()) ? kept : next);
        }
        forward(entry);
    }

    private void routeChange(TopicBatch.Entry entry, ChangeHead head) {
        RuleChain chain = rulebookOf(entry).forTable(source, head.table());
        boolean fromSync = head.operation() == Operation.READ;
        var scope = new Tally.Scope(
                dayOf(head.capturedAt()), head.table(), "", fromSync, chain.version(), head.schemaVersion());
        if (!fromSync && redeliveries.repeats(entry.partition(), head.version())) {
            tally.add(scope, Outcome.DUPLICATE, List.of());
            return;
        }
        if (erased.watches(head.table()) && erased.covers(reader.read(entry.value()))) {
            leaveOut(scope);
            return;
        }
        SchemaChange awaited = heldTables().of(head.table(), head.version()).orElse(null);
        if (awaited != null) {
            var change = (Change) reader.read(entry.value());
            if (!heldTables().hides(change.table())) {
                valid.send(entry.partition(), entry.key(), writer.write(change.withheld()));
            }
            reject(new Rejection(change, chain, awaited.verdict(), scope, awaited));
            return;
        }
        List<Violation> warnings = List.of();
        if (head.operation() != Operation.DELETE && (chain.version() != 0 || head.image() == Change.Image.TOO_LARGE)) {
            var change = (Change) reader.read(entry.value());
            Verdict verdict = stores.judge().verdict(change, chain);
            if (verdict instanceof Verdict.Rejected rejected) {
                valid.send(entry.partition(), entry.key(), writer.write(change.withheld()));
                offerToShadows(entry, change);
                reject(new Rejection(change, chain, rejected, scope));
                return;
            }
            warnings = ((Verdict.Accepted) verdict).warnings();
        }
        forward(entry);
        passed(scope, warnings);
    }

    /** A shadow under another contract version may take what the rules in force withhold. */
    private void offerToShadows(TopicBatch.Entry entry, Change change) {
        if (shadows == null) {
            shadows = stores.shadows().open(source);
        }
        for (Shadow shadow : shadows) {
            Integer version = shadow.otherVersion();
            if (version != null
                    && shadow.name().equals(change.table())
                    && stores.judge().verdict(change, stores.contracts().version(version))
                            instanceof Verdict.Accepted) {
                valid.send(
                        entry.partition(),
                        entry.key(),
                        writer.write(change.repaired(change.after(), 0, Shadow.addressIn(shadow.target()))));
            }
        }
    }

    private HeldTables heldTables() {
        if (heldTables == null) {
            heldTables = stores.changes().holding(source);
        }
        return heldTables;
    }

    private void routeEvent(TopicBatch.Entry entry, RawEvent raw) {
        if (!redeliveries.isDue(raw)) {
            return;
        }
        RuleChain chain = Judge.chainOfStream(source, rulebookOf(entry));
        var scope = new Tally.Scope(
                dayOf(raw.provenance().receivedAt()),
                raw.table(),
                raw.provenance().batch(),
                false,
                chain.version(),
                chain.version());
        Judgement judgement = stores.judge().judge(raw, chain);
        if (erased.covers(judgement instanceof Judgement.Passed typed ? typed.message() : raw)) {
            leaveOut(scope);
        } else if (judgement instanceof Judgement.Passed passed) {
            valid.send(Wire.recordKey(passed.message()), writer.write(passed.message()));
            passed(scope, passed.warnings());
        } else {
            reject(new Rejection(raw, chain, ((Judgement.Failed) judgement).verdict(), scope));
        }
    }

    private LocalDate dayOf(Instant at) {
        if (!at.equals(lastTime)) {
            lastTime = at;
            lastDay = LocalDate.ofInstant(at, ZoneOffset.UTC);
        }
        return lastDay;
    }

    private void forward(TopicBatch.Entry entry) {
        valid.send(entry.partition(), entry.key(), entry.value());
    }

    private void passed(Tally.Scope scope, List<Violation> warnings) {
        tally.add(
                scope,
                Outcome.PASSED,
                warnings.isEmpty()
                        ? List.of()
                        : warnings.stream().map(Violation::code).distinct().toList());
    }

    private void leaveOut(Tally.Scope scope) {
        tally.add(scope, Outcome.ERASED, List.of());
        if (!scope.batch().isEmpty()) {
            batchesWithErased.add(scope.batch());
        }
    }

    private void reject(Rejection rejection) {
        if (rejection.verdict().action() == Action.DROP) {
            tally.add(rejection.scope(), Outcome.DROPPED, rejection.verdict().codes());
            return;
        }
        held.add(rejection);
        if (failure == null && rejection.verdict().action() == Action.FAIL) {
            failure = rejection;
        }
    }

    private Rulebook rulebookOf(TopicBatch.Entry entry) {
        int edition = editions.of(entry);
        if (edition != rulebook.edition()) {
            rulebook = stores.contracts().edition(edition);
        }
        return rulebook;
    }

    private Withheld withheld(Rejection rejection) {
        Withheld withheld = stores.judge().withheld(rejection.message(), rejection.chain(), rejection.verdict());
        return rejection.awaited() == null ? withheld : withheld.waitingFor(rejection.awaited());
    }

    /** Call it once, in the transaction that moves the offsets. */
    void store() {
        List<Admission> admissions =
                stores.quarantine().hold(held.stream().map(this::withheld).toList());
        for (int i = 0; i < held.size(); i++) {
            if (admissions.get(i) == Admission.ERASED) {
                leaveOut(held.get(i).scope());
            } else {
                tally.add(
                        held.get(i).scope(),
                        admissions.get(i) == Admission.OPENED ? Outcome.HELD : Outcome.ALREADY_HELD,
                        held.get(i).verdict().codes());
            }
        }
        stores.files().mustScrub(source, batchesWithErased);
        stores.counts().add(source, stores.clock().instant(), tally);
        stores.progress().advance(source, redeliveries.highestVersions(), barriers);
        redeliveries.lastLines().forEach((batch, line) -> stores.progress().judgedThrough(source, batch, line));
        if (failure != null) {
            List<String> codes = failure.verdict().codes();
            String cause = "a record of %s failed with %s, and is in quarantine"
                    .formatted(failure.scope().table(), String.join(", ", codes));
            stores.trips()
                    .pause(
                            source,
                            codes.contains("BAD_SIGNATURE") ? GateProperties.SIGNATURE : GateProperties.FAIL,
                            cause);
        }
    }
}
