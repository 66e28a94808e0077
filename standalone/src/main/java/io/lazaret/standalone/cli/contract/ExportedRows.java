package io.lazaret.standalone.cli.contract;

import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.FieldType;
import io.lazaret.core.contract.Format;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.event.Row;
import io.lazaret.core.intake.CsvOptions;
import io.lazaret.core.intake.EventParser;
import io.lazaret.core.intake.FileShape;
import io.lazaret.core.intake.Parsed;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Stage;
import io.lazaret.core.rules.Verdict;
import io.lazaret.core.rules.Violation;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Judges a table's rows as a file has them. A file has no types, so a column is what all its values look like. */
final class ExportedRows {
    private static final String TEXT = "text";

    private final RuleChain chain;
    private final TableSchema schema;
    private final List<String> names;

    /** Reads the file once, for the types. */
    ExportedRows(Contract contract, SampleFile file) {
        chain = new RuleChain(contract, 0);
        FileShape shape = shape(contract);
        names = shape.fields();
        Map<String, String> types = new HashMap<>();
        contract.fields().stream()
                .filter(field -> field.type() != FieldType.ANY)
                .forEach(field -> types.put(field.name(), TEXT));
        file.read(shape, event -> {
            if (EventParser.parse(event) instanceof Parsed.Document row) {
                names.stream()
                        .filter(row.fields()::hasNonNull)
                        .forEach(name -> types.merge(
                                name,
                                looks(row.fields().get(name), event.csv() != null),
                                (known, next) -> known.equals(next) ? known : TEXT));
            }
            return true;
        });
        List<Column> columns = names.stream()
                .map(name -> new Column(name, TEXT, types.getOrDefault(name, TEXT), true))
                .toList();
        schema = new TableSchema(new TableName("file", "rows"), 0, columns, List.of());
    }

    /** A file that lacks a column which a rule reads is refused, as the table would be. */
    static FileShape shape(Contract contract) {
        List<String> read = contract.rules().stream()
                .flatMap(rule -> rule.variables().stream())
                .toList();
        return new FileShape(
                CsvOptions.DEFAULT,
                Stream.concat(contract.fileShape().fields().stream(), read.stream())
                        .distinct()
                        .toList(),
                Stream.concat(contract.fileShape().required().stream(), read.stream())
                        .collect(Collectors.toSet()));
    }

    Verdict judge(RawEvent event) {
        Parsed parsed = EventParser.parse(event);
        if (parsed instanceof Parsed.Malformed malformed) {
            return Verdict.Rejected.of(Stage.PARSE, new Violation(malformed.code(), "", malformed.why()));
        }
        ObjectNode row = ((Parsed.Document) parsed).fields();
        String[] values = names.stream()
                .map(name -> row.hasNonNull(name) ? text(row.get(name)) : null)
                .toArray(String[]::new);
        return chain.judge(new Row(names, values), schema, event.provenance().receivedAt());
    }

    private static String text(JsonNode value) {
        return value.isString() ? value.stringValue() : value.toString();
    }

    private static String looks(JsonNode value, boolean isCell) {
        if (!value.isString()) {
            return "jsonb";
        }
        String text = value.stringValue();
        if (isCell && text.matches("-?(0|[1-9][0-9]*)(\\.[0-9]+)?(e[+-][0-9]+)?|NaN|-?Infinity")) {
            return "numeric";
        }
        if (isCell && text.matches("t|f|true|false")) {
            return "boolean";
        }
        if (Format.TIMESTAMP.fits(text)) {
            return "timestamp with time zone";
        }
        return Format.DATE.fits(text) ? "date" : TEXT;
    }
}
