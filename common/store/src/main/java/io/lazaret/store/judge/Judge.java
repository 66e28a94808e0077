package io.lazaret.store.judge;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.contract.Action;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.Provenance;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.event.Row;
import io.lazaret.core.expression.Expression;
import io.lazaret.core.intake.ContentHash;
import io.lazaret.core.intake.RawEvents;
import io.lazaret.core.rules.EventKey;
import io.lazaret.core.rules.Fact;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Rulebook;
import io.lazaret.core.rules.Stage;
import io.lazaret.core.rules.Verdict;
import io.lazaret.core.rules.Violation;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.Migration;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.quarantine.Reason;
import io.lazaret.store.quarantine.Withheld;
import io.lazaret.store.schema.SchemaRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The whole chain for one {@link Change}, {@link RawEvent} or {@link Event}. Validation, previews and replays all judge
 * here, so they cannot disagree.
 */
@Component
public final class Judge {
    private static final Verdict.Rejected ROW_TOO_LARGE = Verdict.Rejected.of(
            Stage.PARSE,
            new Violation(
                    "ROW_TOO_LARGE",
                    "",
                    "the row is larger than the source's max-row-size, so only its key was captured"));

    /** The fact table's shape under one rule version. */
    private record FactShape(int schemaVersion, ContentHash contentHash) {}

    private final Contracts contracts;
    private final SchemaRegistry schemas;
    private final Map<Integer, FactShape> factShapes = new ConcurrentHashMap<>();

    Judge(Contracts contracts, SchemaRegistry schemas) {
        this.contracts = contracts;
        this.schemas = schemas;
    }

    /** The rules in force for a message. */
    public RuleChain chainOf(Message message) {
        return chainOf(message, contracts.current());
    }

    public static RuleChain chainOf(Message message, Rulebook rulebook) {
        return message instanceof Change change
                ? rulebook.forTable(change.source(), change.table())
                : chainOfStream(message.source(), rulebook);
    }

    public static RuleChain chainOfStream(String stream, Rulebook rulebook) {
        return rulebook.forStream(stream)
                .orElseThrow(() -> LazaretException.notFound(
                        "NO_CONTRACT",
                        "The stream %s has no contract, so nothing of it is taken or judged. Add a file with 'stream: %s' to the contracts folder."
                                .formatted(stream, stream)));
    }

    /** What a mask shows and a patch edits. There is none for bytes that do not parse, or a row that was too large. */
    public Optional<ObjectNode> document(Message message) {
        if (message instanceof Change change) {
            return Optional.ofNullable(change.after()).map(RecordDocuments::ofRow);
        }
        if (message instanceof Event event) {
            return Optional.of(RecordDocuments.ofFact(
                    event.row(), schemas.get(event.source(), event.table(), event.schemaVersion())));
        }
        return RecordDocuments.ofRaw(
                (RawEvent) message,
                contracts
                        .current()
                        .forStream(message.source())
                        .orElse(RuleChain.NONE)
                        .contract());
    }

    /** The verdict on a message as it is. It stores nothing, so it suits rules that are only being tried. */
    public Verdict verdict(Message message, RuleChain chain) {
        if (message instanceof RawEvent raw) {
            return RawEvents.judge(chain, raw);
        }
        if (message instanceof Change change) {
            if (change.image() == Change.Image.TOO_LARGE) {
                return ROW_TOO_LARGE;
            }
            return change.after() == null
                    ? new Verdict.Accepted(List.of(), null)
                    : chain.judge(
                            change.after(), schemaOf(change), change.origin().capturedAt());
        }
        return verdictOnEvent(message, document(message).orElseThrow(), chain);
    }

    /** The first judgement of a raw event. */
    public Judgement judge(RawEvent event, RuleChain chain) {
        return ofEvent(event, chain, RawEvents.judge(chain, event), 0, null);
    }

    /**
     * Runs a held message through the rules in force again.
     *
     * @param patched its document after the repair, or null to take it as it is
     * @param target set where only one target refused it
     * @param migrations of its source. A row is judged as the targets will store it, since the rules name today's columns.
     */
    public Judgement rerun(
            Message held,
            @Nullable JsonNode patched,
            int revision,
            @Nullable String target,
            List<Migration> migrations) {
        RuleChain chain = chainOf(held);
        if (!(held instanceof Change change)) {
            return ofEvent(
                    held,
                    chain,
                    patched == null ? verdict(held, chain) : verdictOnEvent(held, patched, chain),
                    revision,
                    target);
        }
        Row row = change.after();
        if (patched != null) {
            row = RecordDocuments.toRow(patched, schemaOf(change));
            List<Violation> faults = PatchedRows.faultsOf(patched, row, change, schemaOf(change));
            if (!faults.isEmpty()) {
                return new Judgement.Failed(chain, new Verdict.Rejected(Stage.SCHEMA, faults, Action.QUARANTINE, null));
            }
        }
        Change repaired = change.repaired(row, revision, target);
        Message arriving = repaired;
        for (Migration migration : migrations) {
            if (migration.action() == Migration.Action.ALTER
                    && migration.before().table().equals(change.table())
                    && migration.since().isAfter(change.version())) {
                arriving = migration.carry(arriving);
            }
        }
        Verdict verdict = verdict(arriving, chain);
        return verdict instanceof Verdict.Rejected rejected
                ? new Judgement.Failed(chain, rejected)
                : new Judgement.Passed(chain, repaired, ((Verdict.Accepted) verdict).warnings());
    }

    /** The value of an expression over a held message, as it would stand in its document. */
    public JsonNode compute(Expression expression, Message held) {
        if (held instanceof Change change) {
            return chainOf(held)
                    .compute(
                            expression,
                            Optional.ofNullable(change.after()).orElseThrow(Judge::noDocument),
                            schemaOf(change),
                            change.origin().capturedAt());
        }
        return chainOf(held)
                .compute(
                        expression,
                        document(held).orElseThrow(Judge::noDocument),
                        RawEvents.typingOf(held),
                        Provenance.of(held).receivedAt());
    }

    /** The values of the fields that the contract opens for lookup. */
    public Map<String, String> lookups(Message message, RuleChain chain) {
        List<String> fields = chain.contract().lookupFields();
        if (fields.isEmpty()) {
            return Map.of();
        }
        var values = new HashMap<String, String>();
        document(message)
                .ifPresent(document -> fields.forEach(
                        field -> values.computeIfAbsent(field, name -> RecordDocuments.text(document.path(name)))));
        return values;
    }

    private static Verdict verdictOnEvent(Message message, JsonNode document, RuleChain chain) {
        return chain.judge(
                document, RawEvents.typingOf(message), Provenance.of(message).receivedAt());
    }

    private Judgement ofEvent(
            Message message, RuleChain chain, Verdict verdict, int revision, @Nullable String target) {
        if (verdict instanceof Verdict.Rejected rejected) {
            return new Judgement.Failed(chain, rejected);
        }
        var accepted = (Verdict.Accepted) verdict;
        Fact fact = requireNonNull(accepted.fact());
        Provenance provenance = Provenance.of(message);
        EventKey key = fact.key() == null ? new EventKey(provenance.recordId(), 0) : fact.key();
        FactShape shape = factShape(message.source(), chain);
        var event = new Event(
                message.source(),
                shape.schemaVersion(),
                key.id(),
                key.version(),
                revision,
                shape.contentHash().of(fact.row()),
                Objects.requireNonNullElse(fact.effectiveAt(), provenance.receivedAt()),
                provenance,
                fact.row(),
                target);
        return new Judgement.Passed(chain, event, accepted.warnings());
    }

    /** Registers outside the map's lock, where a waiting thread could hold the connection that this one needs. */
    private FactShape factShape(String stream, RuleChain chain) {
        FactShape shape = factShapes.get(chain.version());
        if (shape == null) {
            List<Column> columns = chain.contract().factColumns();
            List<String> key = Stream.ofNullable(chain.contract().idField()).toList();
            shape = new FactShape(
                    schemas.register(stream, TableName.ofStream(stream), columns, key)
                            .version(),
                    new ContentHash(columns));
            factShapes.put(chain.version(), shape);
        }
        return shape;
    }

    private TableSchema schemaOf(Change change) {
        return schemas.get(change.source(), change.table(), change.schemaVersion());
    }

    /** A raw event that a rule has rejected, or a row, as quarantine takes it. */
    public Withheld withheld(Message message, RuleChain chain, Verdict.Rejected verdict) {
        return new Withheld(
                message,
                verdict.key() == null ? null : verdict.key().id(),
                verdict.stage(),
                verdict.violations().stream()
                        .map(violation -> new Reason(
                                violation.code(),
                                violation.field().isEmpty() ? null : violation.field(),
                                violation.message()))
                        .toList(),
                Integer.toString(chain.version()),
                chain.owner(message.source()),
                null,
                lookups(message, chain));
    }

    private static LazaretException noDocument() {
        return LazaretException.invalid(
                "NO_DOCUMENT",
                "The record has no fields to compute from. Nothing was saved. Give it a replacement payload.");
    }
}
