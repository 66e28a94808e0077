package io.lazaret.core.mask;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.Field;
import io.lazaret.core.contract.Mask;
import io.lazaret.core.value.Pointers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** What people may see of the records of one contract. Every value is masked unless its field says otherwise. */
public final class Masks {
    private static final String HIDDEN = "•••";
    private static final int MOST_BYTES_SHOWN = 16_000;

    /** A misspelt field must be readable to be repaired. A key that looks like an address or a number is data. */
    private static final Pattern NAME_LIKE = Pattern.compile("[\\p{L}_][\\p{L}_ -]{0,39}[0-9]{0,2}");

    /** The mask of a value, and the fields declared inside it. */
    private record Scope(
            Mask mask, List<Field> fields, @Nullable Field items) {
        static Scope of(Field field) {
            return new Scope(field.mask(), field.fields(), field.items());
        }

        Optional<Scope> member(String name) {
            return fields.stream()
                    .filter(field -> field.name().equals(name))
                    .findFirst()
                    .map(Scope::of);
        }

        Scope item() {
            return items == null ? undeclared() : of(items);
        }

        /** What is not declared takes the strictest mask around, since it may be a declared field misspelt. */
        Scope undeclared() {
            boolean hasSecrets = mask.kind() == Mask.Kind.NONE && !isOpen();
            return new Scope(hasSecrets ? Mask.SHAPE : mask, List.of(), null);
        }

        Stream<Scope> inside() {
            return Stream.concat(fields.stream(), Stream.ofNullable(items)).map(Scope::of);
        }

        boolean isOpen() {
            return mask.kind() == Mask.Kind.NONE && inside().allMatch(Scope::isOpen);
        }

        boolean revealsAny() {
            return mask.kind() == Mask.Kind.NONE
                    || mask.kind() == Mask.Kind.LAST
                    || inside().anyMatch(Scope::revealsAny);
        }

        boolean hidesAnyFully() {
            return mask.kind() == Mask.Kind.FULL || inside().anyMatch(Scope::hidesAnyFully);
        }
    }

    private final Scope record;
    private final boolean isStream;
    private final List<String> keptOut;

    public Masks(Contract contract) {
        record = new Scope(Mask.SHAPE, contract.fields(), null);
        isStream = contract.isStream();
        keptOut = contract.fields().stream()
                .filter(field -> !field.stored())
                .map(Field::name)
                .toList();
    }

    /** The top-level fields whose values the store must not have. */
    public List<String> keptOut() {
        return keptOut;
    }

    /** A copy that is fit to show. A masked value becomes text, whatever its type; NULL stays NULL. */
    public JsonNode mask(JsonNode document) {
        return document.isObject()
                ? maskMembers(
                        document,
                        record,
                        name -> !isStream || NAME_LIKE.matcher(name).matches())
                : mask(document, record.undeclared());
    }

    /** One top-level value, such as a part of a key. */
    public String mask(String field, String value) {
        return mask(StringNode.valueOf(value), scopeOf(Pointers.child("", field)))
                .asString();
    }

    /** A value as it would be shown at this JSON pointer. */
    public JsonNode mask(String pointer, JsonNode value) {
        return pointer.isEmpty() ? mask(value) : mask(value, scopeOf(pointer));
    }

    /** Whether not even the shape of the value at this JSON pointer, or of some part of it, may be shown. */
    public boolean hidesFully(String pointer) {
        return scopeOf(pointer).hidesAnyFully();
    }

    /** The shape of bytes that are no record. A byte that is not UTF-8 shows as the replacement character. */
    public static String ofBytes(byte[] bytes) {
        return Shapes.of(new String(bytes, 0, Math.min(bytes.length, MOST_BYTES_SHOWN), UTF_8));
    }

    /** Whether the value at this JSON pointer, and all inside it, is shown as it is. */
    public boolean isOpen(String pointer) {
        return scopeOf(pointer).isOpen();
    }

    /** Whether any character of a value put at this JSON pointer could be shown. */
    public boolean revealsAny(String pointer) {
        return scopeOf(pointer).revealsAny();
    }

    private Scope scopeOf(String pointer) {
        Scope scope = record;
        for (String segment : Pointers.segments(pointer)) {
            boolean isItem = scope.items() != null && segment.matches("[0-9]+|-");
            scope = isItem ? scope.item() : scope.member(segment).orElse(scope.undeclared());
        }
        return scope;
    }

    private static JsonNode mask(JsonNode value, Scope scope) {
        if (value.isNull() || scope.isOpen()) {
            return value.deepCopy();
        }
        if (value.isObject()
                && (scope.mask().kind() != Mask.Kind.FULL || !scope.fields().isEmpty())) {
            return maskMembers(value, scope, name -> false);
        }
        if (value.isArray() && (scope.mask().kind() != Mask.Kind.FULL || scope.items() != null)) {
            ArrayNode items = JsonNodeFactory.instance.arrayNode();
            value.forEach(item -> items.add(mask(item, scope.item())));
            return items;
        }
        // The shape of true or false would tell which it is.
        if (value.isBoolean() || scope.hidesAnyFully()) {
            return StringNode.valueOf(HIDDEN);
        }
        String text = value.isString() ? value.asString() : value.toString();
        boolean showsEnd = scope.mask().kind() == Mask.Kind.LAST
                && scope.inside().findAny().isEmpty();
        return StringNode.valueOf(showsEnd ? Shapes.withLast(text, scope.mask().lastCharacters()) : Shapes.of(text));
    }

    /** Keys can be data too, as in an object of addresses, so undeclared ones are masked unless they may be shown. */
    private static JsonNode maskMembers(JsonNode object, Scope scope, Predicate<String> mayShow) {
        ObjectNode masked = JsonNodeFactory.instance.objectNode();
        for (Map.Entry<String, JsonNode> member : object.properties()) {
            Optional<Scope> declared = scope.member(member.getKey());
            String key = declared.isPresent() || mayShow.test(member.getKey())
                    ? member.getKey()
                    : Shapes.of(member.getKey());
            masked.set(
                    masked.has(key) ? key + " #" + (masked.size() + 1) : key,
                    mask(member.getValue(), declared.orElseGet(scope::undeclared)));
        }
        return masked;
    }
}
