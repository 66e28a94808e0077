package io.lazaret.store.judge;

import io.lazaret.core.contract.Contract;
import io.lazaret.core.event.RawEvent;
import io.lazaret.core.event.Row;
import io.lazaret.core.intake.Parsed;
import io.lazaret.core.intake.RawEvents;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableSchema;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A record as the JSON object that a mask shows and a patch edits, and a table's row back from that. */
final class RecordDocuments {
    private static final JsonMapper EXACT = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private RecordDocuments() {}

    /** Every value is text or null. */
    static ObjectNode ofRow(Row row) {
        ObjectNode document = EXACT.createObjectNode();
        for (int i = 0; i < row.size(); i++) {
            document.put(row.names().get(i), row.value(i));
        }
        return document;
    }

    /** A message with a bad signature has one too, so that people can see what was sent. */
    static Optional<ObjectNode> ofRaw(RawEvent event, Contract contract) {
        return RawEvents.parse(contract, event) instanceof Parsed.Document document
                ? Optional.of(document.fields())
                : Optional.empty();
    }

    /** The event as a sender would write it in JSON. */
    static ObjectNode ofFact(Row row, TableSchema schema) {
        ObjectNode document = ofRow(row);
        for (Column column : schema.columns()) {
            String text = row.value(column.name());
            if (text != null) {
                switch (column.type()) {
                    case "bigint", "numeric", "jsonb" -> document.set(column.name(), EXACT.readTree(text));
                    case "boolean" -> document.put(column.name(), text.startsWith("t"));
                    default -> {}
                }
            }
        }
        return document;
    }

    /** A column that the document lacks is NULL. */
    static Row toRow(JsonNode document, TableSchema schema) {
        List<String> names = schema.columnNames();
        return new Row(
                names, names.stream().map(name -> text(document.path(name))).toArray(String[]::new));
    }

    static @Nullable String text(JsonNode value) {
        if (value.isNull() || value.isMissingNode()) {
            return null;
        }
        return value.isString() ? value.stringValue() : value.toString();
    }
}
