package io.lazaret.core.patch;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.expression.Expression;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One operation of a patch. It has the parts that its kind needs, and no others. It is applied here and not by a
 * library, so that the place it writes is surely the one that was checked against the masks.
 */
public record Step(
        Op op,
        String path,
        @Nullable String from,
        @Nullable JsonNode value,
        @Nullable Expression expression) {
    private static final Pattern BAD_ESCAPE = Pattern.compile("~(?![01])|\\x00");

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

    /** Changes the document, and gives its root. It gives nothing if the operation does not apply. */
    Optional<JsonNode> applyTo(JsonNode document, @Nullable JsonNode newValue) {
        JsonNode current = document.at(path);
        JsonNode given = from != null ? document.at(from) : newValue != null ? newValue : current;
        if (given.isMissingNode() || (current.isMissingNode() && needsItsPath())) {
            return Optional.empty();
        }
        return switch (op) {
            case TEST -> Optional.of(document).filter(unused -> current.equals(Step::compareScalars, given));
            case REMOVE -> remove(document, path);
            case ADD, COPY -> put(document, given.deepCopy(), true);
            case REPLACE, SET, COMPUTE -> put(document, given.deepCopy(), current.isMissingNode());
            case MOVE ->
                Documents.isWithin(path, requireNonNull(from))
                        ? Optional.of(document).filter(unused -> path.equals(from))
                        : remove(document, from).flatMap(rest -> put(rest, given, true));
        };
    }

    boolean needsItsPath() {
        return op == Op.REMOVE || op == Op.REPLACE || op == Op.TEST;
    }

    private Optional<JsonNode> put(JsonNode document, JsonNode newValue, boolean insert) {
        if (path.isEmpty()) {
            return Optional.of(newValue);
        }
        JsonPointer pointer = JsonPointer.compile(path);
        JsonNode parent = document.at(pointer.head());
        String name = pointer.last().getMatchingProperty();
        int index = name.equals("-") ? parent.size() : pointer.last().getMatchingIndex();
        if (parent instanceof ObjectNode object) {
            object.set(name, newValue);
        } else if (!(parent instanceof ArrayNode array) || index < 0 || index > parent.size()) {
            return Optional.empty();
        } else if (insert) {
            array.insert(index, newValue);
        } else {
            array.set(index, newValue);
        }
        return Optional.of(document);
    }

    private static Optional<JsonNode> remove(JsonNode document, String existing) {
        if (existing.isEmpty()) {
            return Optional.empty();
        }
        JsonPointer pointer = JsonPointer.compile(existing);
        JsonNode parent = document.at(pointer.head());
        if (parent instanceof ArrayNode array) {
            array.remove(pointer.last().getMatchingIndex());
        } else {
            ((ObjectNode) parent).remove(pointer.last().getMatchingProperty());
        }
        return Optional.of(document);
    }

    /** Numbers are equal by their value, however they are written. */
    private static int compareScalars(JsonNode one, JsonNode other) {
        if (one.isNumber() && other.isNumber()) {
            return one.decimalValue().compareTo(other.decimalValue());
        }
        return one.equals(other) ? 0 : 1;
    }

    @Override
    public String toString() {
        return op.keyword() + " " + path;
    }
}
