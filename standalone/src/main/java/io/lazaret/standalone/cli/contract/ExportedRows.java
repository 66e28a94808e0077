package io.lazaret.standalone.cli.contract;

import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.FieldType;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Judges a table's rows as a file has them. A file does not carry the column types, so each value is taken for what it
 * looks like, unless its field is checked as text.
 */
final class ExportedRows {
    private static final TableName TABLE = new TableName("file", "rows");

    private final Contract contract;
    private final RuleChain chain;
    private final List<String> names;
    private final Map<List<String>, TableSchema> schemas = new HashMap<>();

    ExportedRows(Contract contract) {
        this.contract = contract;
        chain = new RuleChain(contract, 0);
        names = shape(contract).fields();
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
        List<String> types = names.stream()
                .map(name -> type(name, row.path(name), event.csv() != null))
                .toList();
        String[] values = names.stream()
                .map(row::path)
                .map(value -> value.isNull() || value.isMissingNode()
                        ? null
                        : value.isString() ? value.stringValue() : value.toString())
                .toArray(String[]::new);
        return chain.judge(
                new Row(names, values),
                schemas.computeIfAbsent(types, this::schema),
                event.provenance().receivedAt());
    }

    private TableSchema schema(List<String> types) {
        List<Column> columns = IntStream.range(0, names.size())
                .mapToObj(i -> new Column(names.get(i), types.get(i), types.get(i), true))
                .toList();
        return new TableSchema(TABLE, 0, columns, List.of());
    }

    private String type(String name, JsonNode value, boolean isCell) {
        if (!value.isString()) {
            return "jsonb";
        }
        String text = value.stringValue();
        if (contract.field(name).filter(field -> field.type() != FieldType.ANY).isPresent()) {
            return "text";
        }
        if (isCell && text.matches("-?(0|[1-9][0-9]*)(\\.[0-9]+)?")) {
            return "numeric";
        }
        if (isCell && text.matches("t|f|true|false")) {
            return "boolean";
        }
        if (io.lazaret.core.contract.Format.TIMESTAMP.fits(text)) {
            return "timestamp with time zone";
        }
        return io.lazaret.core.contract.Format.DATE.fits(text) ? "date" : "text";
    }
}
