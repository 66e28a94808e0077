package io.lazaret.core.erasure;

import com.google.common.hash.HashCode;
import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.FieldType;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Hold;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.event.Row;
import io.lazaret.core.intake.Parsed;
import io.lazaret.core.intake.RawEvents;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.value.Numbers;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Knows the erased records of one source by their marks, wherever they turn up. Threads may share it. */
public final class Erased {
    public static final Erased NOTHING = new Erased(List.of(), HashCode::fromString, table -> Contract.NONE);

    private record Probe(List<String> fields, boolean ofSubject) {}

    private final int size;
    private final Function<String, HashCode> hash;
    private final Function<TableName, Contract> contracts;
    private final boolean hasSubjects;
    private final Set<HashCode> digests = new HashSet<>();
    private final Map<TableName, Set<Probe>> marked = new HashMap<>();
    private final Map<TableName, List<Probe>> probes = new ConcurrentHashMap<>();

    public Erased(List<Mark> marks, Function<String, HashCode> hash, Function<TableName, Contract> contracts) {
        this.size = marks.size();
        this.hash = hash;
        this.contracts = contracts;
        this.hasSubjects = marks.stream().anyMatch(Mark::ofSubject);
        for (Mark mark : marks) {
            digests.add(mark.digest());
            marked.computeIfAbsent(mark.table(), table -> new HashSet<>())
                    .add(new Probe(mark.fields(), mark.ofSubject()));
        }
    }

    /** Marks are never taken back, so their number tells whether there are new ones. */
    public int size() {
        return size;
    }

    /** If not, no record of the table needs to be read for erasure's sake. */
    public boolean watches(TableName table) {
        return size > 0 && !probesOf(table).isEmpty();
    }

    /** A subject is looked for where it was when it was erased, and where the contract has it now. */
    private List<Probe> probesOf(TableName table) {
        return probes.computeIfAbsent(table, unused -> {
            var all = new HashSet<>(marked.getOrDefault(table, Set.of()));
            String subject = contracts.apply(table).subjectField();
            if (hasSubjects && subject != null) {
                all.add(new Probe(List.of(subject), true));
            }
            return List.copyOf(all);
        });
    }

    /** The columns that {@link #covers(TableName, Row)} reads. */
    public List<String> fieldsOf(TableName table) {
        return probesOf(table).stream()
                .flatMap(probe -> probe.fields().stream())
                .distinct()
                .toList();
    }

    /** A deletion is judged by its key alone, since a target must still learn of it. */
    public boolean covers(Message message) {
        if (size == 0) {
            return false;
        }
        if (message instanceof Change change) {
            return covers(change.table(), Objects.requireNonNullElse(change.after(), change.key()));
        }
        if (message instanceof Event event) {
            return covers(event.table(), event.row()) || covers(event.table(), Erasable.lineOf(event.provenance()));
        }
        if (message instanceof RawEvent raw) {
            return raw.fault() == RawEvent.Fault.ERASED
                    || covers(raw.table(), Erasable.lineOf(raw.provenance()))
                    || isInBytes(raw);
        }
        return message instanceof Hold hold && covers(hold.table(), hold.key());
    }

    /** Takes a whole row, or a part of one such as its key. */
    public boolean covers(TableName table, Row row) {
        for (Probe probe : probesOf(table)) {
            if (row.names().containsAll(probe.fields()) && isMarked(table, probe, row.select(probe.fields()))) {
                return true;
            }
        }
        return false;
    }

    /** Takes an event's fields, or what a repair has made of a record. */
    public boolean covers(TableName table, JsonNode document) {
        Contract contract = contracts.apply(table);
        List<String> fields = fieldsOf(table).stream().filter(document::has).toList();
        return covers(
                table,
                new Row(
                        fields,
                        fields.stream()
                                .map(field -> textOf(document.path(field), isInteger(contract, field)))
                                .toArray(String[]::new)));
    }

    private boolean isInBytes(RawEvent raw) {
        TableName table = raw.table();
        if (RawEvents.parse(contracts.apply(table), raw) instanceof Parsed.Document document) {
            return covers(table, document.fields());
        }
        return probesOf(table).stream()
                .filter(probe -> probe.fields().size() == 1)
                .anyMatch(probe -> Fragments.thatMayBe(probe.fields().get(0), raw).stream()
                        .anyMatch(text -> isMarked(table, probe, new Row(probe.fields(), new String[] {text}))));
    }

    private boolean isMarked(TableName table, Probe probe, Row values) {
        return digests.contains(Mark.digest(table, probe.ofSubject(), values, hash));
    }

    private static boolean isInteger(Contract contract, String field) {
        return contract.isStream()
                && contract.field(field)
                        .filter(found -> found.type() == FieldType.INTEGER)
                        .isPresent();
    }

    /** A whole number is compared as a target spells it. */
    private static @Nullable String textOf(JsonNode value, boolean integer) {
        if (value.isNull() || value.isContainer()) {
            return null;
        }
        String text = value.asString();
        return (integer || value.isNumber()) && Numbers.isNumber(text.strip())
                ? Numbers.parse(text.strip()).stripTrailingZeros().toPlainString()
                : text;
    }

    /**
     * What may be kept of a message: the message itself where it holds nothing erased. A change that has moved a row
     * away from an erased subject loses its old row. An event leaves its place behind, so that its batch has no hole.
     */
    public @Nullable Message remainderOf(Message message) {
        if (covers(message)) {
            return message instanceof RawEvent raw ? raw.erased() : null;
        }
        return message instanceof Change change && change.before() != null && covers(change.table(), change.before())
                ? change.withoutBefore()
                : message;
    }
}
