package io.lazaret.control.erasure;

import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.FieldType;
import io.lazaret.core.erasure.Erasable;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.event.Row;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Rulebook;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.platform.config.LazaretProperties;
import io.lazaret.store.contract.Contracts;
import io.lazaret.store.erasure.Criterion;
import io.lazaret.store.erasure.Erasure;
import io.lazaret.store.schema.SchemaRegistry;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Checks a request against the sources and their contracts, and works out where to look for what. */
@Component
class Criteria {
    private static final int LONGEST_VALUE = 2_000;
    private static final Pattern BATCH_AND_LINE = Pattern.compile("([0-9a-f]{20}):([0-9]{1,18})");

    /** A request that is sound. */
    record Checked(String source, Erasure.Kind kind, List<String> values, Criterion criterion) {}

    private final LazaretProperties properties;
    private final Contracts contracts;
    private final SchemaRegistry schemas;

    Criteria(LazaretProperties properties, Contracts contracts, SchemaRegistry schemas) {
        this.properties = properties;
        this.contracts = contracts;
        this.schemas = schemas;
    }

    /** The sources and streams in use. The targets of any other have no reader that could erase in them. */
    SortedSet<String> sources() {
        return properties.sourcesAndStreams(contracts.latest());
    }

    String source(@Nullable String source) {
        if (source == null || !sources().contains(source)) {
            throw LazaretException.notFound(
                    "UNKNOWN_SOURCE",
                    "Name a source or stream that is in use: %s. Nothing was changed."
                            .formatted(String.join(", ", sources())));
        }
        return source;
    }

    /** Also takes one that is gone but for what is kept of it. */
    String everKnown(@Nullable String source) {
        return source != null && schemas.latest().containsKey(source) ? source : source(source);
    }

    Checked check(ErasureRequest request) {
        String source = source(request.source());
        if (Stream.of(request.subject(), request.key(), request.eventId())
                                .filter(Objects::nonNull)
                                .count()
                        != 1
                || (request.table() == null) != (request.key() == null)) {
            throw refusal("Give one of subject, table with key, and event_id.");
        }
        List<String> values = request.key() != null
                ? request.key()
                : Collections.singletonList(request.subject() != null ? request.subject() : request.eventId());
        if (values.isEmpty()
                || values.stream()
                        .anyMatch(value -> value == null
                                || value.isEmpty()
                                || value.length() > LONGEST_VALUE
                                || value.indexOf(0) >= 0)) {
            throw refusal("A value is text of 1 to %d characters.".formatted(LONGEST_VALUE));
        }
        Optional<Contract> stream = contracts.latest().forStream(source).map(RuleChain::contract);
        String value = values.get(0);
        if (request.subject() != null) {
            return new Checked(
                    source, Erasure.Kind.SUBJECT, values, Criterion.of(subject(source, stream.orElse(null), value)));
        }
        if (request.eventId() != null) {
            return new Checked(
                    source,
                    Erasure.Kind.EVENT_ID,
                    values,
                    stream.map(contract -> Criterion.of(List.of(event(contract, value))))
                            .orElseGet(() -> new Criterion(List.of(), value)));
        }
        if (stream.isPresent()) {
            throw refusal("%s is a stream, which has no rows. Give an event_id or a subject.".formatted(source));
        }
        return new Checked(
                source, Erasure.Kind.KEY, values, Criterion.of(List.of(row(source, request.table(), values))));
    }

    private List<Erasable> subject(String source, @Nullable Contract stream, String value) {
        Rulebook rules = contracts.latest();
        List<Erasable> rows = stream != null
                ? Stream.ofNullable(stream.subjectField())
                        .map(field -> inStream(stream, field, value))
                        .toList()
                : tablesOf(source).stream()
                        .map(TableSchema::table)
                        .flatMap(table -> Stream.ofNullable(
                                        rules.forTable(source, table).contract().subjectField())
                                .filter(field -> schemas.history(source, table).stream()
                                        .anyMatch(shape -> shape.column(field).isPresent()))
                                .map(field -> Erasable.of(table, field, value)))
                        .toList();
        if (rows.isEmpty()) {
            throw refusal(
                    "No contract of %s names a subject_field that its records have. Add one, such as 'subject_field: customer_id'."
                            .formatted(source));
        }
        return rows;
    }

    private static Erasable event(Contract stream, String id) {
        Matcher line = BATCH_AND_LINE.matcher(id);
        if (line.matches()) {
            return Erasable.ofLine(stream.name(), line.group(1), Long.parseLong(line.group(2)));
        }
        if (stream.idField() == null) {
            throw refusal("%s has no id_field, so an event's id is its batch and line, as in 3f9c0a51d2e47b86c1aa:17."
                    .formatted(stream.name()));
        }
        return inStream(stream, stream.idField(), id);
    }

    private static Erasable inStream(Contract stream, String field, String value) {
        if (stream.field(field).orElseThrow().type() == FieldType.INTEGER && !value.matches("0|-?[1-9][0-9]*")) {
            throw refusal("%s is a whole number. Write it in plain digits.".formatted(field));
        }
        return Erasable.of(TableName.ofStream(stream.name()), field, value);
    }

    private Erasable row(String source, @Nullable String table, List<String> key) {
        TableSchema shape = tablesOf(source).stream()
                .filter(candidate -> candidate.table().id().equals(table))
                .findFirst()
                .orElseThrow(() -> LazaretException.notFound(
                        "UNKNOWN_TABLE", "%s has never had that table. Write it as schema.table.".formatted(source)));
        if (key.size() != shape.key().size()) {
            throw refusal("The key of %s is %s. Give one value for each part.".formatted(shape.table(), shape.key()));
        }
        return new Erasable(shape.table(), new Row(shape.key(), key.toArray(String[]::new)));
    }

    private List<TableSchema> tablesOf(String source) {
        return schemas.latest().getOrDefault(source, List.of());
    }

    private static LazaretException refusal(String why) {
        return LazaretException.invalid("BAD_ERASURE", why + " Nothing was requested.");
    }
}
