package io.lazaret.sink.reconcile;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.event.Change;
import io.lazaret.core.event.KeyRange;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.version.Version;
import io.lazaret.sink.reconcile.compare.Image;
import io.lazaret.sink.reconcile.compare.Mismatch;
import io.lazaret.sink.reconcile.compare.TargetSide;
import io.lazaret.store.quarantine.Hash;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.quarantine.RecordKeys;
import io.lazaret.store.reconcile.Difference;
import io.lazaret.store.reconcile.Explanation;
import io.lazaret.store.repair.Members;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Gives each mismatch its name, from the target's holds and versions and from the records in quarantine. */
@Component
class Explainer {
    private final RecordKeys keys;
    private final HeldRecords records;
    private final Payloads payloads;
    private final Members members;

    Explainer(RecordKeys keys, HeldRecords records, Payloads payloads, Members members) {
        this.keys = keys;
        this.records = records;
        this.payloads = payloads;
        this.members = members;
    }

    List<Difference> explain(String source, TableSchema shape, String target, List<Mismatch> mismatches) {
        List<Hash> hashes = mismatches.stream()
                .map(mismatch -> new Hash(keys.of(source, shape.table(), mismatch.key())))
                .toList();
        Map<Hash, List<HeldRecord>> byKey = records.findByKey(hashes).stream()
                .filter(record -> record.cause().target() == null
                        || target.equals(record.cause().target()))
                .collect(Collectors.groupingBy(HeldRecord::keyHash));
        var differences = new ArrayList<Difference>();
        var repaired = new HashMap<HeldRecord, Mismatch>();
        for (int i = 0; i < mismatches.size(); i++) {
            Mismatch mismatch = mismatches.get(i);
            TargetSide.Mark mark = mismatch.mark();
            Optional<HeldRecord> record = newestSince(
                    Objects.requireNonNullElse(mark.hold(), mark.version()),
                    byKey.getOrDefault(hashes.get(i), List.of()));
            if (!mismatch.settled()) {
                differences.add(named(mismatch, Explanation.IN_FLIGHT, null));
            } else if (mark.hold() != null) {
                // Only a rule that drops leaves a hold and no record.
                differences.add(record.map(held -> named(mismatch, fateOf(held), held.id()))
                        .orElseGet(() -> named(mismatch, Explanation.DROPPED, null)));
            } else if (mark.version().revision() > 0
                    && record.map(HeldRecord::repairId).isPresent()) {
                repaired.put(record.orElseThrow(), mismatch);
            } else {
                differences.add(named(mismatch, Explanation.UNEXPLAINED, null));
            }
        }
        differences.addAll(checkRepairs(shape, repaired));
        return differences;
    }

    private List<Difference> checkRepairs(TableSchema shape, Map<HeldRecord, Mismatch> repaired) {
        var differences = new ArrayList<Difference>();
        for (List<HeldRecord> chunk : Payloads.chunks(List.copyOf(repaired.keySet()))) {
            Map<Long, Supplier<Message>> inputs = payloads.messages(chunk);
            var outputs = new HashMap<Long, Supplier<ObjectNode>>();
            chunk.stream()
                    .collect(Collectors.groupingBy(record -> requireNonNull(record.repairId())))
                    .forEach((repair, ofRepair) -> outputs.putAll(members.outputs(repair, HeldRecords.ids(ofRepair))));
            for (HeldRecord record : chunk) {
                Mismatch mismatch = requireNonNull(repaired.get(record));
                Supplier<ObjectNode> output = outputs.get(record.id());
                boolean excused = output != null
                        && isExcused(
                                shape,
                                mismatch,
                                ((Change) requireNonNull(inputs.get(record.id()))
                                                .get())
                                        .after(),
                                output.get());
                differences.add(named(
                        mismatch,
                        excused ? Explanation.REPAIRED : Explanation.UNEXPLAINED,
                        excused ? record.id() : null));
            }
        }
        return differences;
    }

    private static Optional<HeldRecord> newestSince(Version version, List<HeldRecord> ofKey) {
        return ofKey.stream()
                .filter(record -> !version.withRevision(0).isAfter(record.version()))
                .max(Comparator.comparingLong(HeldRecord::id));
    }

    private static Explanation fateOf(HeldRecord record) {
        return switch (record.status()) {
            case QUARANTINED, PENDING_APPROVAL, APPROVED, REPLAYING, REPLAYED, SUPERSEDED -> Explanation.HELD;
            case DROPPED -> Explanation.DROPPED;
            case ERASED -> Explanation.ERASED;
        };
    }

    /** A repair excuses only the columns that it changed. Where the target stores text as it comes, they must be as approved. */
    private static boolean isExcused(TableSchema shape, Mismatch mismatch, @Nullable Row held, ObjectNode approved) {
        Image row = mismatch.targetRow();
        if (row == null) {
            return false;
        }
        return mismatch.columns().stream().allMatch(name -> {
            JsonNode value = approved.path(name);
            String text = value.isNull() || value.isMissingNode()
                    ? null
                    : value.isString() ? value.asString() : value.toString();
            boolean changed = held == null || !Objects.equals(text, held.value(name));
            boolean storedAsIs = text == null
                    || (value.isString() && KeyRange.isText(shape.column(name).orElseThrow()));
            return changed && (!storedAsIs || row.has(shape.columnNames().indexOf(name), text));
        });
    }

    private static Difference named(Mismatch mismatch, Explanation explanation, @Nullable Long recordId) {
        return new Difference(mismatch.key(), mismatch.kind(), explanation, mismatch.columns(), recordId);
    }
}
