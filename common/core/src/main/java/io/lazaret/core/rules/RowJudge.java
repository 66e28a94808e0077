package io.lazaret.core.rules;

import io.lazaret.core.contract.Action;
import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.Field;
import io.lazaret.core.contract.FieldType;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.ColumnReader;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A contract fitted to one shape of a table. It parses only the columns that a check or a rule reads. */
final class RowJudge {
    private static final String UNKNOWN_COLUMN = "UNKNOWN_COLUMN";

    private record Input(
            int position, ColumnReader reader, @Nullable FieldJudge judge, Place place) {}

    private record Misfit(Action action, Violation violation) {}

    private final Input[] inputs;
    private final RuleJudge[] rules;
    private final Misfit[] misfits;

    RowJudge(Contract contract, TableSchema schema) {

        List<String> columns = schema.columnNames();
        List<String> needed = Stream.concat(
                        contract.fields().stream().filter(Field::isChecked).map(Field::name),
                        contract.rules().stream().flatMap(rule -> rule.variables().stream()))
                .distinct()
                .toList();
        List<String> names = needed.stream().filter(columns::contains).toList();
        inputs = names.stream()
                .map(name -> input(contract, schema, columns.indexOf(name)))
                .toArray(Input[]::new);
        rules = contract.rules().stream()
                .filter(rule -> columns.containsAll(rule.variables()))
                .map(rule -> new RuleJudge(rule, names, contract.timezone()))
                .toArray(RuleJudge[]::new);
        misfits = Stream.concat(needed.stream(), contract.fields().stream().map(Field::name))
                .distinct()
                .filter(name -> !columns.contains(name))
                .map(name -> new Misfit(
                        needed.contains(name) ? Action.QUARANTINE : Action.WARN,
                        Place.of(name)
                                .violation(UNKNOWN_COLUMN, "is in the contract, but the table has no such column")))
                .toArray(Misfit[]::new);
    }

    private static Input input(Contract contract, TableSchema schema, int position) {
        String name = schema.columns().get(position).name();
        boolean onlyPresence =
                contract.rules().stream().noneMatch(rule -> rule.variables().contains(name))
                        && contract.field(name)
                                .filter(field -> field.type() == FieldType.ANY
                                        && field.checks().isEmpty())
                                .isPresent();
        return new Input(
                position,
                onlyPresence
                        ? text -> text
                        : ColumnReader.of(schema.columns().get(position).type(), contract.timezone()),
                contract.field(name)
                        .filter(Field::isChecked)
                        .map(field -> new FieldJudge(field, new Typer(contract)))
                        .orElse(null),
                Place.of(name));
    }

    Verdict judge(Row row, Instant now) {
        var findings = new Findings();
        for (Misfit misfit : misfits) {
            findings.add(Stage.SCHEMA, misfit.action(), misfit.violation());
        }
        @Nullable Object[] values = new Object[inputs.length];
        for (int i = 0; i < inputs.length; i++) {
            Input input = inputs[i];
            Object value = read(input.reader(), row.value(input.position()));
            FieldJudge judge = input.judge();
            values[i] = judge == null ? value : judge.judge(judge.typedColumn(value), input.place(), now, findings);
        }
        for (RuleJudge rule : rules) {
            rule.judge(values, now, findings);
        }
        return findings.rejects() ? findings.rejected(null) : findings.accepted(null);
    }

    static @Nullable Object read(ColumnReader reader, @Nullable String text) {
        try {
            return text == null ? null : reader.read(text);
        } catch (BadValue e) {
            return e;
        }
    }
}
