package io.lazaret.core.intake;

import com.google.common.base.Utf8;
import io.lazaret.core.event.CsvLayout;
import io.lazaret.core.event.RawEvent;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The PARSE stage. It is strict, because a lenient reading would be a guess at what the sender meant. */
public final class EventParser {
    public static final int DEEPEST_NESTING = 32;
    public static final int LONGEST_NUMBER = 1000;

    private static final String MALFORMED_JSON = "MALFORMED_JSON";
    private static final String MALFORMED_CSV = "MALFORMED_CSV";
    private static final String HAS_NUL = "it holds a NUL character";
    private static final String OVER_LIMITS = "it nests deeper than %d levels, or has a number of more than %d digits"
            .formatted(DEEPEST_NESTING, LONGEST_NUMBER);

    private static final ObjectReader JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST_NESTING)
                            .maxNumberLength(LONGEST_NUMBER)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .disable(StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION)
            .build()
            .readerFor(JsonNode.class);

    private EventParser() {}

    public static Parsed parse(RawEvent event) {
        if (event.fault() == RawEvent.Fault.TOO_LARGE) {
            return new Parsed.Malformed("RECORD_TOO_LARGE", "the record is larger than 1 MiB");
        }
        CsvLayout csv = event.csv();
        return csv == null ? json(event.bytes()) : csv(event.bytes(), csv);
    }

    private static Parsed json(byte[] bytes) {
        if (!Utf8.isWellFormed(bytes)) {
            return notJson("it is not valid UTF-8");
        }
        boolean escapes = false;
        for (byte next : bytes) {
            if (next == 0) {
                return notJson(HAS_NUL);
            }
            escapes |= next == '\\';
        }
        try {
            if (!(JSON.readTree(bytes) instanceof ObjectNode fields)) {
                return notJson("it is not an object");
            }
            String fault = faultIn(fields, escapes);
            return fault == null ? new Parsed.Document(fields) : notJson(fault);
        } catch (StreamConstraintsException | NumberFormatException e) {
            return notJson(OVER_LIMITS);
        } catch (UnexpectedEndOfInputException e) {
            return notJson("it ends too early");
        } catch (MismatchedInputException e) {
            return notJson("it has a key twice, or something follows its end");
        } catch (JacksonException e) {
            return notJson(
                    e.getLocation() == null
                            ? "its syntax is wrong"
                            : "its syntax is wrong near column "
                                    + e.getLocation().getColumnNr());
        }
    }

    /** Finds what JSON can spell and no target can hold. Only an escape can hide a bad character. */
    private static @Nullable String faultIn(JsonNode node, boolean escapes) {
        if (node.isBigDecimal()) {
            return Math.abs((long) node.decimalValue().scale()) > LONGEST_NUMBER ? OVER_LIMITS : null;
        }
        if (node.isString()) {
            return escapes ? faultIn(node.stringValue()) : null;
        }
        if (escapes) {
            for (String name : node.propertyNames()) {
                if (faultIn(name) != null) {
                    return faultIn(name);
                }
            }
        }
        if (node.isContainer()) {
            for (JsonNode child : node) {
                String fault = faultIn(child, escapes);
                if (fault != null) {
                    return fault;
                }
            }
        }
        return null;
    }

    private static @Nullable String faultIn(String text) {
        if (text.indexOf(0) >= 0) {
            return HAS_NUL;
        }
        return text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)
                ? "it escapes half of a character"
                : null;
    }

    private static Parsed notJson(String why) {
        return new Parsed.Malformed(MALFORMED_JSON, "the record cannot be read as JSON: " + why);
    }

    private static Parsed csv(byte[] bytes, CsvLayout layout) {
        String text;
        try {
            text = layout.charset().newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return notCsv("it is not valid %s; if the file has another encoding, set csv.encoding in the contract"
                    .formatted(layout.charset()));
        }
        if (text.indexOf(0) >= 0) {
            return notCsv(HAS_NUL);
        }
        List<String> cells = Cells.of(text, layout.delimiter(), layout.padded());
        if (cells == null) {
            return notCsv("a quote is not closed, or stands in the middle of a quoted cell");
        }
        List<String> header = layout.header();
        if (cells.size() > header.size()
                || !header.subList(cells.size(), header.size()).stream().allMatch(String::isEmpty)) {
            return notCsv("it has %d cells, and the header has %d".formatted(cells.size(), header.size()));
        }
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        for (int i = 0; i < cells.size(); i++) {
            String cell = cells.get(i);
            if (!header.get(i).isEmpty()) {
                fields.put(header.get(i), cell.isEmpty() ? null : cell);
            } else if (!cell.isEmpty()) {
                fields.put("column " + (i + 1), cell);
            }
        }
        return new Parsed.Document(fields);
    }

    private static Parsed notCsv(String why) {
        return new Parsed.Malformed(MALFORMED_CSV, "the record cannot be read as CSV: " + why);
    }
}
