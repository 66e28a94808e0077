package io.lazaret.core.patch;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.expression.Expression;
import io.lazaret.core.value.Pointers;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The steps of a remedy, checked for their form. {@link Patcher} holds them against a contract and applies them. */
public record Patch(@Nullable ObjectNode replacement, List<Step> steps) {
    public static final int MOST_STEPS = 200;

    public static Patch of(Remedy remedy) {
        var steps = new ArrayList<Step>();
        remedy.fields()
                .forEach((field, value) -> steps.add(new Step(Step.Op.SET, pointerTo(field), null, value, null)));
        JsonNode operations = remedy.patch();
        if (operations != null) {
            if (!operations.isArray()) {
                throw refusal(
                        "The patch must be an array of operations, such as [{\"op\": \"replace\", \"path\": \"/currency\", \"value\": \"EUR\"}].");
            }
            for (int i = 0; i < operations.size(); i++) {
                steps.add(Step.parse(i + 1, operations.get(i)));
            }
        }
        if (steps.size() + remedy.computed().size() > MOST_STEPS) {
            throw refusal("A repair has at most %d steps.".formatted(MOST_STEPS));
        }
        remedy.computed()
                .forEach((field, text) ->
                        steps.add(new Step(Step.Op.COMPUTE, pointerTo(field), null, null, Expression.parse(text))));
        steps.stream()
                .map(Step::value)
                .filter(Objects::nonNull)
                .forEach(value -> Documents.parse("new value", value.toString()));

        var patch = new Patch(replacementOf(remedy), List.copyOf(steps));
        if (patch.isEmpty() && remedy.action() == Remedy.Action.PATCH) {
            throw refusal(
                    "The repair changes nothing. Give fields, a patch, computed values or a replacement, or choose the action RETRY.");
        }
        if (!patch.isEmpty() && remedy.action() != Remedy.Action.PATCH) {
            throw refusal("The action %s takes no changes.".formatted(remedy.action()));
        }
        return patch;
    }

    private static @Nullable ObjectNode replacementOf(Remedy remedy) {
        String text = remedy.replacement();
        if (text == null) {
            return null;
        }
        if (Documents.parse("replacement", text) instanceof ObjectNode object) {
            return object;
        }
        throw refusal("The replacement must be one JSON object.");
    }

    private static String pointerTo(String field) {
        String pointer = field.startsWith("/") ? field : Pointers.child("", field);
        if (field.isEmpty() || !Step.isPointer(pointer)) {
            throw refusal("Name each field, or give its JSON pointer, such as /items/0/price.");
        }
        return pointer;
    }

    public boolean isEmpty() {
        return replacement == null && steps.isEmpty();
    }

    /** Whether the value at this pointer is one that the patch writes. */
    public boolean writes(String pointer) {
        return replacement != null
                || steps.stream()
                        .flatMap(step -> step.writes().stream())
                        .anyMatch(written -> Documents.isWithin(pointer, written));
    }

    static LazaretException refusal(String why) {
        return LazaretException.invalid("BAD_PATCH", why + " Nothing was saved.");
    }
}
