package io.lazaret.store.repair;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Message;
import io.lazaret.core.mask.Trimmed;
import io.lazaret.core.schema.Migration;
import io.lazaret.store.archive.RawInput;
import io.lazaret.store.judge.Judge;
import io.lazaret.store.judge.Judgement;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.KeptOut;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.quarantine.RecordKeys;
import io.lazaret.store.schema.SchemaChanges;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs held records through the whole chain again, for previews and replays alike. Values that were kept out of the
 * store are fetched from the archive first, and live only in memory.
 */
@Component
public class Reruns {
    private final Payloads payloads;
    private final KeptOut keptOut;
    private final RawInput rawInput;
    private final RecordKeys keys;
    private final Judge judge;
    private final SchemaChanges changes;

    Reruns(Payloads payloads, KeptOut keptOut, RawInput rawInput, RecordKeys keys, Judge judge, SchemaChanges changes) {
        this.payloads = payloads;
        this.keptOut = keptOut;
        this.rawInput = rawInput;
        this.keys = keys;
        this.judge = judge;
        this.changes = changes;
    }

    /** Takes records whose payloads fit in memory together. */
    public Batch of(List<HeldRecord> records) {
        return new Batch(records);
    }

    public final class Batch {
        private final Map<Long, Supplier<Message>> stored;
        private final Map<Long, List<String>> lacking;
        private final Map<String, List<Migration>> migrationsBySource = new HashMap<>();
        private @Nullable ListMultimap<String, Message> raw;
        private @Nullable LazaretException unreadable;

        private Batch(List<HeldRecord> records) {
            stored = payloads.messages(records);
            lacking = keptOut.of(records);
        }

        /** As the store has it. */
        public Message message(HeldRecord record) {
            return requireNonNull(stored.get(record.id())).get();
        }

        /** Takes the stored message, and its document after the repair or null. That document is left as it is. */
        public Judgement rerun(HeldRecord record, Message held, @Nullable ObjectNode patched, int revision) {
            String target = record.cause().target();
            List<Migration> migrations = migrationsBySource.computeIfAbsent(
                    held.source(),
                    source -> changes.migrations(source, List.of()).stream()
                            .flatMap(change -> change.migration().stream())
                            .toList());
            List<String> fields = lacking.get(record.id());
            if (fields == null || (patched != null && judge.document(held).isEmpty())) {
                return judge.rerun(held, patched, revision, target, migrations);
            }
            Message whole = original(record, held, fields);
            if (patched == null && !(held instanceof Event)) {
                return judge.rerun(whole, null, revision, target, migrations);
            }
            ObjectNode values = judge.document(whole).orElseThrow(() -> lost(fields));
            ObjectNode document = patched == null ? judge.document(held).orElseThrow() : patched.deepCopy();
            fields.stream()
                    .filter(field -> !document.hasNonNull(field))
                    .forEach(field -> document.set(field, values.get(field)));
            return judge.rerun(held instanceof Event ? held : whole, document, revision, target, migrations);
        }

        /** A row that was read again may differ from one delivery to the next, so the payload's hash picks the one. */
        private Message original(HeldRecord record, Message held, List<String> fields) {
            return raw().get(RawInput.idOf(held)).stream()
                    .map(found ->
                            held instanceof Change change ? Trimmed.restored(change, fields, (Change) found) : found)
                    .filter(found ->
                            held instanceof Event || keys.contentOf(found).equals(record.payloadHash()))
                    .findFirst()
                    .orElseThrow(() -> lost(fields));
        }

        private ListMultimap<String, Message> raw() {
            if (raw == null && unreadable == null) {
                try {
                    raw = rawInput.of(
                            lacking.keySet().stream().flatMap(this::opened).toList());
                } catch (LazaretException e) {
                    unreadable = e;
                }
            }
            if (raw == null) {
                throw requireNonNull(unreadable);
            }
            return raw;
        }

        /** One that does not open fails by itself, when its turn comes. */
        private Stream<Message> opened(long id) {
            try {
                return Stream.of(requireNonNull(stored.get(id)).get());
            } catch (LazaretException e) {
                return Stream.empty();
            }
        }
    }

    private static LazaretException lost(List<String> fields) {
        return new LazaretException(
                LazaretException.Kind.UNAVAILABLE,
                "NOT_IN_ARCHIVE",
                "The archive does not have its %s, which the contract keeps out of the store. Check that the archive is on and has caught up, or have the source send the record again."
                        .formatted(String.join(", ", fields)));
    }
}
