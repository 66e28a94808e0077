package io.lazaret.core.value;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Converts between JSON and {@link Values}. */
public final class JsonValues {
    private static final JsonMapper STRICT = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private JsonValues() {}

    /** Reads the JSON in a column or a cell. Jackson's own complaints quote the input, so they are left out. */
    public static @Nullable Object parse(String json) {
        try {
            return of(STRICT.readTree(json));
        } catch (JacksonException | NumberFormatException e) {
            throw new BadValue("is not JSON, has a key twice, or is nested too deeply");
        }
    }

    /** Refuses what JSON can spell and PostgreSQL cannot hold. */
    public static @Nullable Object of(JsonNode node) {
        return switch (node.getNodeType()) {
            case STRING -> storable(node.stringValue());
            case NUMBER -> Numbers.bounded(node.decimalValue());
            case BOOLEAN -> node.booleanValue();
            case ARRAY -> node.valueStream().map(JsonValues::of).toList();
            case OBJECT -> {
                Map<String, @Nullable Object> members = new LinkedHashMap<>();
                node.forEachEntry((name, member) -> members.put(storable(name), of(member)));
                yield members;
            }
            default -> null;
        };
    }

    /** Dates and timestamps become ISO 8601. */
    public static JsonNode tree(@Nullable Object value) {
        if (value == null) {
            return NullNode.getInstance();
        }
        if (value instanceof Map<?, ?> members) {
            ObjectNode object = JsonNodeFactory.instance.objectNode();
            members.forEach((name, member) -> object.set(String.valueOf(name), tree(member)));
            return object;
        }
        if (value instanceof List<?> items) {
            ArrayNode array = JsonNodeFactory.instance.arrayNode(items.size());
            items.forEach(item -> array.add(tree(item)));
            return array;
        }
        if (value instanceof BigDecimal number) {
            return DecimalNode.valueOf(number);
        }
        if (value instanceof Boolean truth) {
            return BooleanNode.valueOf(truth);
        }
        return StringNode.valueOf(value instanceof Instant ? value.toString() : Values.text(value));
    }

    public static String write(@Nullable Object value) {
        return STRICT.writeValueAsString(tree(value));
    }

    public static String storable(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == 0) {
                throw new BadValue("holds a NUL character");
            }
            if (Character.isSurrogate(c) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                throw new BadValue("holds half of a character");
            }
        }
        return text;
    }
}
