package io.lazaret.core.patch;

import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.JsonValues;
import io.lazaret.core.value.Pointers;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes the JSON of repairs. A number never passes through a double, and keeps its trailing zeros. */
public final class Documents {
    private static final JsonMapper EXACT = JsonMapper.builder()
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private Documents() {}

    /** Reads what a person typed, and calls it {@code what} in a refusal that quotes none of it. */
    public static JsonNode parse(String what, String text) {
        try {
            JsonValues.parse(text);
            return EXACT.readTree(text);
        } catch (BadValue e) {
            throw Patch.refusal("The %s %s.".formatted(what, e.why()));
        } catch (JacksonException e) {
            throw Patch.refusal("The %s is too large.".formatted(what));
        }
    }

    public static byte[] write(Object value) {
        return EXACT.writeValueAsBytes(value);
    }

    public static <T> T read(byte[] stored, Class<T> type) {
        return EXACT.readValue(stored, type);
    }

    /** Every value that holds no other, by its JSON pointer and in the document's order. */
    public static Map<String, JsonNode> leaves(JsonNode document) {
        var leaves = new LinkedHashMap<String, JsonNode>();
        collect("", document, leaves);
        return leaves;
    }

    private static void collect(String pointer, JsonNode value, Map<String, JsonNode> leaves) {
        if (value.isEmpty()) {
            leaves.put(pointer, value);
        } else if (value.isObject()) {
            value.properties()
                    .forEach(member -> collect(Pointers.child(pointer, member.getKey()), member.getValue(), leaves));
        } else {
            for (int i = 0; i < value.size(); i++) {
                collect(pointer + "/" + i, value.get(i), leaves);
            }
        }
    }

    /** Whether a pointer names the other's value, or something inside it. */
    public static boolean isWithin(String pointer, String other) {
        return pointer.equals(other) || pointer.startsWith(other + "/");
    }
}
