package io.lazaret.core.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.lazaret.core.event.Row;
import io.lazaret.core.schema.Column;
import io.lazaret.core.value.JsonValues;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells a resent event from a conflicting one. The order of fields and keys, a number's trailing zeros and fields that
 * are NULL do not count, so an event keeps its hash across formats and when its contract gains a field.
 */
public final class ContentHash {
    private static final int BYTES = 16;

    private record Part(int position, String name, UnaryOperator<String> plain) {}

    private final List<Part> parts;

    public ContentHash(List<Column> columns) {
        parts = IntStream.range(0, columns.size())
                .boxed()
                .sorted(Comparator.comparing(position -> columns.get(position).name()))
                .map(position -> new Part(position, columns.get(position).name(), plainFormOf(columns.get(position))))
                .toList();
    }

    /** No value holds a NUL, so one divides them. */
    public String of(Row row) {
        var content = new ByteArrayOutputStream(512);
        for (Part part : parts) {
            String value = row.value(part.position());
            if (value != null) {
                content.writeBytes(part.name().getBytes(UTF_8));
                content.write(0);
                content.writeBytes(part.plain().apply(value).getBytes(UTF_8));
                content.write(0);
            }
        }
        return HexFormat.of()
                .formatHex(Hashing.sha256().hashBytes(content.toByteArray()).asBytes(), 0, BYTES);
    }

    private static UnaryOperator<String> plainFormOf(Column column) {
        return switch (column.type()) {
            case "numeric" -> ContentHash::withoutTrailingZeros;
            case "jsonb" -> json -> JsonValues.write(ordered(JsonValues.parse(json)));
            default -> UnaryOperator.identity();
        };
    }

    private static String withoutTrailingZeros(String number) {
        return number.endsWith("0") && number.indexOf('.') >= 0
                ? new BigDecimal(number).stripTrailingZeros().toPlainString()
                : number;
    }

    private static @Nullable Object ordered(@Nullable Object json) {
        if (json instanceof Map<?, ?> members) {
            var sorted = new TreeMap<String, @Nullable Object>();
            members.forEach((name, member) -> sorted.put(String.valueOf(name), ordered(member)));
            return sorted;
        }
        if (json instanceof List<?> items) {
            return items.stream().map(ContentHash::ordered).toList();
        }
        return json instanceof BigDecimal number ? number.stripTrailingZeros() : json;
    }
}
