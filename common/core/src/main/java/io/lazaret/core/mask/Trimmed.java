package io.lazaret.core.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.contract.Contract;
import io.lazaret.core.event.Change;
import io.lazaret.core.event.CsvLayout;
import io.lazaret.core.event.Event;
import io.lazaret.core.event.Message;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.event.Row;
import io.lazaret.core.intake.Parsed;
import io.lazaret.core.intake.RawEvents;
import io.lazaret.core.patch.Documents;
import io.lazaret.core.rules.RuleChain;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A message without the values that its contract keeps out of the store, and the names of those that it had. */
public record Trimmed(Message message, List<String> fields) {
    /** Empty where there is nothing to take out. A table's key always stays. */
    public static Optional<Trimmed> of(Message message, RuleChain chain) {
        List<String> keptOut = chain.masks().keptOut();
        if (keptOut.isEmpty()) {
            return Optional.empty();
        }
        Trimmed trimmed = message instanceof Change change
                ? of(change, keptOut)
                : message instanceof Event event
                        ? of(event, keptOut)
                        : of((RawEvent) message, chain.contract(), keptOut);
        return Optional.of(trimmed).filter(found -> !found.fields.isEmpty());
    }

    private static Trimmed of(Change change, List<String> keptOut) {
        List<String> fields = keptOut.stream()
                .filter(name -> !change.key().names().contains(name)
                        && (has(change.before(), name) || has(change.after(), name)))
                .toList();
        return new Trimmed(withRows(change, without(change.before(), fields), without(change.after(), fields)), fields);
    }

    private static Trimmed of(Event event, List<String> keptOut) {
        List<String> fields =
                keptOut.stream().filter(name -> has(event.row(), name)).toList();
        return new Trimmed(
                new Event(
                        event.source(),
                        event.schemaVersion(),
                        event.eventId(),
                        event.eventVersion(),
                        event.revision(),
                        event.contentHash(),
                        event.effectiveAt(),
                        event.provenance(),
                        replaced(event.row(), fields, name -> null),
                        event.onlyTarget()),
                fields);
    }

    /** In bytes that do not parse no field can be found, so only their shape stays, marked so that it is never parsed. */
    private static Trimmed of(RawEvent raw, Contract contract, List<String> keptOut) {
        if (!(RawEvents.parse(contract, raw) instanceof Parsed.Document parsed)) {
            byte[] shape = Masks.ofBytes(raw.bytes()).getBytes(UTF_8);
            return new Trimmed(
                    new RawEvent(
                            raw.source(), raw.provenance(), raw.previousLine(), null, shape, RawEvent.Fault.TOO_LARGE),
                    keptOut);
        }
        ObjectNode document = parsed.fields();
        List<String> fields = keptOut.stream().filter(document::hasNonNull).toList();
        fields.forEach(document::putNull);
        if (raw.csv() == null) {
            return new Trimmed(
                    new RawEvent(
                            raw.source(),
                            raw.provenance(),
                            raw.previousLine(),
                            null,
                            Documents.write(document),
                            raw.fault()),
                    fields);
        }
        var layout = new CsvLayout(List.copyOf(document.propertyNames()), ',', false, UTF_8);
        String line = document.valueStream()
                .map(cell -> cell.isNull() ? "" : '"' + cell.asString().replace("\"", "\"\"") + '"')
                .collect(Collectors.joining(","));
        return new Trimmed(
                new RawEvent(
                        raw.source(), raw.provenance(), raw.previousLine(), layout, line.getBytes(UTF_8), raw.fault()),
                fields);
    }

    /** A trimmed change with the values of these fields put back from the raw one. */
    public static Change restored(Change trimmed, List<String> fields, Change raw) {
        Row row = trimmed.after();
        Row original = raw.after();
        return row == null || original == null
                ? trimmed
                : withRows(trimmed, null, replaced(row, fields, original::value));
    }

    private static boolean has(@Nullable Row row, String name) {
        return row != null && row.value(name) != null;
    }

    private static @Nullable Row without(@Nullable Row row, List<String> fields) {
        return row == null ? null : replaced(row, fields, name -> null);
    }

    private static Row replaced(Row row, List<String> fields, Function<String, @Nullable String> valueOf) {
        @Nullable String[] values = new String[row.size()];
        for (int i = 0; i < values.length; i++) {
            String name = row.names().get(i);
            values[i] = fields.contains(name) ? valueOf.apply(name) : row.value(i);
        }
        return new Row(row.names(), values);
    }

    private static Change withRows(Change change, @Nullable Row before, @Nullable Row after) {
        return new Change(
                change.eventId(),
                change.source(),
                change.table(),
                change.schemaVersion(),
                change.operation(),
                change.version(),
                change.key(),
                before,
                after,
                change.image(),
                change.origin(),
                change.onlyTarget());
    }
}
