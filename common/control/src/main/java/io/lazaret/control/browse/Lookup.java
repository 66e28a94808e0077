package io.lazaret.control.browse;

import static java.util.Objects.requireNonNull;

import io.lazaret.control.security.Actor;
import io.lazaret.control.security.MayBrowse;
import io.lazaret.control.security.Narrowed;
import io.lazaret.control.security.Right;
import io.lazaret.core.contract.Contract;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Row;
import io.lazaret.core.mask.Masks;
import io.lazaret.core.rules.Rulebook;
import io.lazaret.core.schema.TableName;
import io.lazaret.store.audit.Audit;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.delivery.Holding;
import io.lazaret.store.delivery.Holdings;
import io.lazaret.store.quarantine.Hash;
import io.lazaret.store.quarantine.HeldRecord;
import io.lazaret.store.quarantine.HeldRecords;
import io.lazaret.store.quarantine.Payloads;
import io.lazaret.store.quarantine.RecordKeys;
import io.lazaret.store.schema.SchemaRegistry;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** "Where is order 4711?", answered from quarantine and from the targets themselves. Every question is audited. */
@Service
@MayBrowse
public class Lookup {
    /**
     * A table or stream.
     *
     * @param key a table's key columns, or a stream's id field
     */
    public record Dataset(String source, String table, boolean stream, List<String> key, List<String> lookupFields) {}

    /**
     * One of a key, an event id, and a field with its value. All are compared exactly.
     *
     * @param source may be absent for an event id
     * @param table {@code schema.table}; a stream needs none
     * @param key its values, in the order of the dataset's key
     */
    public record Question(
            @Nullable String source,
            @Nullable String table,
            @Nullable List<String> key,
            @Nullable String eventId,
            @Nullable String field,
            @Nullable String value) {

        /** The values stay out of a log line. */
        @Override
        public String toString() {
            return "Question";
        }
    }

    /**
     * What is known.
     *
     * @param records the held records that match, newest first
     * @param matches each key that matches, whether or not it was ever held
     */
    public record Answer(List<RecordView> records, List<Match> matches) {}

    /**
     * One row or event, and what each target has of it.
     *
     * @param key masked
     */
    public record Match(String source, String table, String key, List<Holding> targets) {}

    private record Key(Dataset dataset, Row values) {}

    private static final int MOST_MATCHES = 20;

    private final SchemaRegistry schemas;
    private final Contracts contracts;
    private final RecordKeys keys;
    private final HeldRecords records;
    private final Payloads payloads;
    private final RecordViews views;
    private final Holdings holdings;
    private final Audit audit;

    Lookup(
            SchemaRegistry schemas,
            Contracts contracts,
            RecordKeys keys,
            HeldRecords records,
            Payloads payloads,
            RecordViews views,
            Holdings holdings,
            Audit audit) {
        this.schemas = schemas;
        this.contracts = contracts;
        this.keys = keys;
        this.records = records;
        this.payloads = payloads;
        this.views = views;
        this.holdings = holdings;
        this.audit = audit;
    }

    @Narrowed(Right.BROWSE)
    public List<Dataset> datasets() {
        Rulebook rules = contracts.current();
        var datasets = new ArrayList<Dataset>();
        schemas.latest()
                .forEach((source, tables) -> tables.stream()
                        .filter(table -> !rules.streams().contains(source))
                        .forEach(table -> datasets.add(new Dataset(
                                source,
                                table.table().id(),
                                false,
                                table.key(),
                                rules.forTable(source, table.table()).contract().lookupFields()))));
        for (String stream : rules.streams()) {
            Contract contract = rules.forStream(stream).orElseThrow().contract();
            datasets.add(new Dataset(
                    stream,
                    TableName.ofStream(stream).id(),
                    true,
                    List.of(Objects.requireNonNullElse(contract.idField(), "event_id")),
                    contract.lookupFields()));
        }
        datasets.removeIf(dataset -> !Actor.current().may(Right.BROWSE, dataset.source()));
        return datasets;
    }

    @Narrowed(Right.BROWSE)
    public Answer find(Question question) {
        if (Stream.of(question.key(), question.eventId(), question.field())
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            throw refusal("Ask by one of key, event_id, and field with value.");
        }
        var hashes = new ArrayList<Hash>();
        var wanted = new LinkedHashSet<Key>();
        String eventId = question.eventId();
        String field = question.field();
        String subject;
        if (eventId != null) {
            subject = "event id";
            hashes.add(keys.lookupOf(eventId));
            datasets().stream()
                    .filter(dataset -> dataset.stream()
                            && (question.source() == null || dataset.source().equals(question.source())))
                    .forEach(stream -> wanted.add(key(stream, List.of(eventId))));
        } else {
            Dataset dataset = datasetOf(question);
            subject = (field == null ? "key" : field) + " in " + dataset.source() + "." + dataset.table();
            if (field == null) {
                wanted.add(key(dataset, requireNonNull(question.key())));
            } else {
                String value = lookupValue(dataset, field, question.value());
                TableName table = TableName.parse(dataset.table());
                hashes.add(keys.lookupOf(dataset.source(), table, field, value));
                holdings.keysWhere(dataset.source(), table, field, value)
                        .forEach(row -> wanted.add(key(dataset, valuesOf(row, dataset))));
            }
        }
        wanted.forEach(key -> hashes.add(hashOf(key)));
        audit.record(
                Actor.current().name(),
                "LOOKED_UP",
                "lookup",
                "by %s; keyed hash %s".formatted(subject, hashes.get(0)));

        List<HeldRecord> held = records.lookUp(hashes).stream()
                .filter(record ->
                        Actor.current().may(Right.BROWSE, record.cause().source()))
                .toList();
        if (question.key() == null) {
            wanted.addAll(keysOf(held));
        }
        List<Match> matches =
                wanted.stream().limit(MOST_MATCHES).map(this::match).toList();
        return new Answer(views.of(held), matches);
    }

    private List<Key> keysOf(List<HeldRecord> held) {
        Map<Long, Payloads.Label> labels = payloads.labels(held);
        List<Dataset> datasets = datasets();
        var found = new ArrayList<Key>();
        for (HeldRecord record : held) {
            Row key = requireNonNull(labels.get(record.id())).key();
            datasets.stream()
                    .filter(dataset -> dataset.source().equals(record.cause().source())
                            && dataset.table().equals(record.cause().table().id()))
                    .filter(dataset ->
                            key != null && key.size() == dataset.key().size())
                    .forEach(dataset -> found.add(key(dataset, valuesOf(requireNonNull(key), dataset))));
        }
        return found;
    }

    private static List<@Nullable String> valuesOf(Row key, Dataset dataset) {
        return IntStream.range(0, dataset.key().size()).mapToObj(key::value).toList();
    }

    private Dataset datasetOf(Question question) {
        return datasets().stream()
                .filter(dataset -> dataset.source().equals(question.source())
                        && (dataset.stream() || dataset.table().equals(question.table())))
                .findFirst()
                .orElseThrow(() -> LazaretException.notFound(
                        "UNKNOWN_DATASET",
                        "Name a stream as the source, or a source and one of its tables as schema.table."));
    }

    private static String lookupValue(Dataset dataset, String field, @Nullable String value) {
        if (!dataset.lookupFields().contains(field)) {
            throw refusal(
                    "The contract does not open that field for lookup. It opens: %s. A field is opened by 'lookup: true'."
                            .formatted(dataset.lookupFields()));
        }
        if (value == null) {
            throw refusal("Give the value of %s to look for.".formatted(field));
        }
        return value;
    }

    private static Key key(Dataset dataset, List<? extends @Nullable String> values) {
        if (values.size() != dataset.key().size() || (dataset.stream() && values.get(0) == null)) {
            throw refusal(
                    "The key of %s is %s. Give one value for each part.".formatted(dataset.table(), dataset.key()));
        }
        return new Key(dataset, new Row(dataset.key(), values.toArray(String[]::new)));
    }

    private Hash hashOf(Key key) {
        Dataset dataset = key.dataset();
        return dataset.stream()
                ? keys.ofEventId(dataset.source(), requireNonNull(key.values().value(0)))
                : new Hash(keys.of(dataset.source(), TableName.parse(dataset.table()), key.values()));
    }

    private Match match(Key key) {
        Dataset dataset = key.dataset();
        TableName table = TableName.parse(dataset.table());
        Rulebook rules = contracts.current();
        Masks masks = rules.forRecordsOf(dataset.source(), table).masks();

        return new Match(
                dataset.source(),
                dataset.table(),
                RecordViews.masked(key.values(), masks),
                holdings.of(dataset.source(), table, key.values()));
    }

    private static LazaretException refusal(String why) {
        return LazaretException.invalid("BAD_LOOKUP", why);
    }
}
