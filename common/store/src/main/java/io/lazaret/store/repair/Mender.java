package io.lazaret.store.repair;

import com.google.common.base.Ascii;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.patch.Documents;
import io.lazaret.core.patch.Patch;
import io.lazaret.core.patch.Patcher;
import io.lazaret.core.patch.Remedy;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.judge.Judge;
import io.lazaret.store.judge.Judgement;
import io.lazaret.store.quarantine.Cause;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.quarantine.Status;
import io.lazaret.store.schema.SchemaChanges;
import io.lazaret.store.schema.SchemaRegistry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Tries a remedy on held records: it patches each, and runs the result through the whole rule chain. */
@Component
public class Mender {
    private static final int MOST_OUTPUT_MEGABYTES = 128;
    private static final int LONGEST_REMARK = 500;

    private record Shape(int groupId, int schemaVersion) {}

    private final Reruns reruns;
    private final Judge judge;
    private final Contracts contracts;
    private final SchemaRegistry schemas;
    private final SchemaChanges changes;

    Mender(Reruns reruns, Judge judge, Contracts contracts, SchemaRegistry schemas, SchemaChanges changes) {
        this.changes = changes;
        this.reruns = reruns;
        this.judge = judge;
        this.contracts = contracts;
        this.schemas = schemas;
    }

    /** The rules in force. A stream whose contract is gone has none, and everything of it is masked. */
    public RuleChain chainOf(Cause cause) {
        return contracts.current().forRecordsOf(cause.source(), cause.table());
    }

    public @Nullable ObjectNode document(Message message) {
        return judge.document(message).orElse(null);
    }

    /** One outcome for each record, in their order. A remedy that no record may take is refused as a whole. */
    public List<Outcome> forecast(Remedy remedy, List<HeldRecord> records) {
        Patch patch = Patch.of(remedy);
        if (patch.replacement() != null && records.size() > 1) {
            throw LazaretException.invalid(
                    "BAD_PATCH",
                    "A replacement is for one record: several would become copies of each other. Nothing was saved.");
        }
        Set<Long> undecided = undecidedChangesOf(records);
        var patchers = new HashMap<Shape, Patcher>();
        var outcomes = new ArrayList<Outcome>(records.size());
        long bytes = 0;
        for (List<HeldRecord> chunk : Payloads.chunks(records)) {
            Reruns.Batch batch = reruns.of(remedy.action() == Remedy.Action.DROP ? List.of() : chunk);
            for (HeldRecord record : chunk) {
                Outcome outcome;
                if (record.status() != Status.QUARANTINED) {
                    outcome = notWaiting(record);
                } else if (undecided.contains(record.cause().schemaChange())) {
                    outcome = skipped(
                            record,
                            "It waits for schema change %d, whose approval replays it."
                                    .formatted(record.cause().schemaChange()));
                } else if (remedy.action() == Remedy.Action.DROP) {
                    outcome = new Outcome(record, Forecast.PASSES, null, null, null);
                } else {
                    outcome = attempt(patch, record, batch, patchers);
                }
                outcomes.add(outcome);
                bytes += outcome.output() == null ? 0 : outcome.output().length;
                if (outcomes.size() > 1 && bytes > (long) MOST_OUTPUT_MEGABYTES << 20) {
                    throw new LazaretException(
                            LazaretException.Kind.TOO_LARGE,
                            "REPAIR_TOO_LARGE",
                            "The repaired records pass %d MB together. Nothing was saved. Choose at most %,d at a time."
                                    .formatted(MOST_OUTPUT_MEGABYTES, outcomes.size() - 1));
                }
            }
        }
        return outcomes;
    }

    private Set<Long> undecidedChangesOf(List<HeldRecord> records) {
        return records.stream()
                .map(record -> record.cause().schemaChange())
                .filter(Objects::nonNull)
                .distinct()
                .filter(id -> changes.get(id).status().holdsRecords())
                .collect(Collectors.toCollection(HashSet::new));
    }

    private static Outcome notWaiting(HeldRecord record) {
        if (record.status() == Status.SUPERSEDED) {
            return new Outcome(record, Forecast.SUPERSEDED, "Something newer has taken its place.", null, null);
        }
        return skipped(
                record,
                record.status().isOpen()
                        ? "It is in repair %d.".formatted(record.repairId())
                        : "It is %s already.".formatted(record.status()));
    }

    private Outcome attempt(Patch patch, HeldRecord record, Reruns.Batch batch, Map<Shape, Patcher> patchers) {
        Message message;
        try {
            message = batch.message(record);
        } catch (LazaretException e) {
            return skipped(record, e.getMessage());
        }
        Patcher patcher = patch.isEmpty() ? null : patcher(patch, record, message, patchers);
        try {
            ObjectNode output = patcher == null
                    ? null
                    : patcher.apply(
                            start(patch, message), isText(message), expression -> judge.compute(expression, message));
            Judgement judgement = batch.rerun(record, message, output, record.revision() + 1);
            String fault = judgement instanceof Judgement.Failed failed ? describe(failed) : null;
            return new Outcome(
                    record,
                    fault == null ? Forecast.PASSES : Forecast.STILL_FAILS,
                    fault,
                    Integer.toString(judgement.chain().version()),
                    output == null ? null : Documents.write(output));
        } catch (LazaretException e) {
            return skipped(record, e.getMessage());
        }
    }

    private Patcher patcher(Patch patch, HeldRecord record, Message message, Map<Shape, Patcher> patchers) {
        int schemaVersion = message instanceof Change change ? change.schemaVersion() : 0;
        Cause cause = record.cause();
        return patchers.computeIfAbsent(
                new Shape(record.group().id(), schemaVersion),
                shape -> new Patcher(
                        patch,
                        chainOf(cause),
                        record.isRow() ? schemas.get(cause.source(), cause.table(), schemaVersion) : null));
    }

    /** Of a row that was too large to capture, a replacement still keeps the key. */
    private @Nullable ObjectNode start(Patch patch, Message message) {
        if (patch.replacement() != null && message instanceof Change change) {
            ObjectNode key = JsonNodeFactory.instance.objectNode();
            change.key().names().forEach(column -> key.put(column, change.key().value(column)));
            return key;
        }
        return document(message);
    }

    private static boolean isText(Message message) {
        return message instanceof Change || (message instanceof RawEvent raw && raw.csv() != null);
    }

    /** What is still wrong, in words that quote no value. */
    public static String describe(Judgement.Failed failed) {
        String faults = failed.verdict().violations().stream()
                .map(violation -> violation.code() + ": " + violation.message())
                .collect(Collectors.joining("; "));
        return Ascii.truncate(faults, LONGEST_REMARK, "…");
    }

    private static Outcome skipped(HeldRecord record, String why) {
        return new Outcome(record, Forecast.SKIPPED, why, null, null);
    }
}
