package io.lazaret.core.patch;

import static java.util.Objects.requireNonNull;

import io.fabric8.zjsonpatch.JsonPatch;
import io.lazaret.core.expression.Expression;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** One operation of a patch. It has the parts that its kind needs, and no others. */
public record Step(
        Op op,
        String path,
        @Nullable String from,
        @Nullable JsonNode value,
        @Nullable Expression expression) {
    private static final java.util.regex.Pattern BAD_ESCAPE = java.util.regex.Pattern.compile("~(?![01])");

    /** Those of RFC 6902, and two that write a field whether or not it is there. */
    public enum Op {
        ADD,
        REMOVE,
        REPLACE,
        MOVE,
        COPY,
        TEST,
        SET,
        COMPUTE;

        public String keyword() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Step parse(int number, JsonNode operation) {
        String keyword = operation.path("op").asString("");
        Op op = EnumSet.range(Op.ADD, Op.TEST).stream()
                .filter(candidate -> candidate.keyword().equals(keyword))
                .findFirst()
                .orElseThrow(() -> Patch.refusal(
                        "Operation %d needs an 'op': add, remove, replace, move, copy or test.".formatted(number)));
        boolean takesValue = op == Op.ADD || op == Op.REPLACE || op == Op.TEST;
        if (takesValue && !operation.has("value")) {
            throw Patch.refusal("Operation %d needs a 'value'.".formatted(number));
        }
        return new Step(
                op,
                pointer(number, operation, "path"),
                op == Op.MOVE || op == Op.COPY ? pointer(number, operation, "from") : null,
                takesValue ? operation.get("value") : null,
                null);
    }

    private static String pointer(int number, JsonNode operation, String part) {
        JsonNode pointer = operation.path(part);
        if (!pointer.isString() || !isPointer(pointer.asString())) {
            throw Patch.refusal(
                    "Operation %d needs a '%s' that is a JSON pointer, such as /currency.".formatted(number, part));
        }
        return pointer.asString();
    }

    static boolean isPointer(String text) {
        return (text.isEmpty() || text.startsWith("/"))
                && !BAD_ESCAPE.matcher(text).find();
    }

    /** The pointers whose values it changes. */
    public List<String> writes() {
        return switch (op) {
            case TEST -> List.of();
            case MOVE -> List.of(requireNonNull(from), path);
            default -> List.of(path);
        };
    }

    /** Gives a changed copy, or nothing if the operation does not apply. The library's complaint would quote values. */
    Optional<JsonNode> applyTo(JsonNode document, @Nullable JsonNode newValue) {
        Op standard = op != Op.SET && op != Op.COMPUTE ? op : document.at(path).isMissingNode() ? Op.ADD : Op.REPLACE;
        ArrayNode patch = JsonNodeFactory.instance.arrayNode();
        ObjectNode operation = patch.addObject().put("op", standard.keyword()).put("path", path);
        if (from != null) {
            operation.put("from", from);
        }
        if (newValue != null) {
            operation.set("value", newValue.deepCopy());
        }
        try {
            return Optional.ofNullable(JsonPatch.apply(patch, document));
        } catch (RuntimeException e) {
            return Optional.empty();
        }
    }

    @Override
    public String toString() {
        return op.keyword() + " " + path;
    }
}
