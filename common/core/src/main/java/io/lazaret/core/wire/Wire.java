package io.lazaret.core.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.event.Message;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.TableName;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.core.json.JsonFactory;

/**
 * The format of topic records: one JSON object each, described in {@code docs/topics.md}. The methods here suit a
 * single message; a loop keeps a {@link MessageWriter} or a {@link MessageReader} of its own.
 */
public final class Wire {
    public static final int FORMAT = 1;

    /** Capture bounds the size of a row, so the parser's own limit on a value would only refuse good ones. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .rootValueSeparator((String) null)
            .build();

    private Wire() {}

    public static byte[] encode(Message message) {
        return new MessageWriter().write(message);
    }

    public static Message decode(byte[] bytes) {
        return new MessageReader().read(bytes);
    }

    /** The Kafka key, which puts everything about one row on one partition. */
    public static byte[] recordKey(String source, TableName table, Row key) {
        var text = new StringBuilder(64).append('[');
        append(text, source);
        append(text.append(','), table.id());
        for (int i = 0; i < key.size(); i++) {
            append(text.append(','), key.value(i));
        }
        return text.append(']').toString().getBytes(UTF_8);
    }

    public static String text(Row row) {
        var text = new StringBuilder().append('[');
        for (int i = 0; i < row.size(); i++) {
            append(i == 0 ? text : text.append(','), row.value(i));
        }
        return text.append(']').toString();
    }

    private static void append(StringBuilder text, @Nullable String value) {
        if (value == null) {
            text.append("null");
        } else {
            JsonStringEncoder.getInstance().quoteAsString(value, text.append('"'));
            text.append('"');
        }
    }

    static JsonGenerator generator(OutputStream out) {
        return JSON.createGenerator(ObjectWriteContext.empty(), out);
    }

    static JsonParser parser(byte[] bytes) {
        return JSON.createParser(ObjectReadContext.empty(), bytes);
    }
}
