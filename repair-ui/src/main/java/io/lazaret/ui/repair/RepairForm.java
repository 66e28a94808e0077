package io.lazaret.ui.repair;

import io.lazaret.control.repair.Proposal;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.patch.Documents;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/** Reads the repair form. Its inputs are named for the field that they change, such as {@code set:/currency}. */
final class RepairForm {
    private final Means means;
    private final Map<String, String> inputs;

    RepairForm(Means means, Map<String, String> inputs) {
        this.means = means;
        this.inputs = inputs;
    }

    Proposal toProposal(Scope scope, @Nullable Instant standingUntil) {
        return new Proposal(
                scope.ids(),
                scope.ids() == null ? scope.filter() : null,
                means.action(),
                means == Means.FIELDS ? newValues() : null,
                means == Means.PATCH ? Documents.parse("patch", text("patch")) : null,
                means == Means.COMPUTED ? requireSome(filledIn("set:")) : null,
                means == Means.REPLACEMENT ? text("replacement") : null,
                text("reason"),
                standingUntil);
    }

    private Map<String, JsonNode> newValues() {
        var values = new LinkedHashMap<String, JsonNode>();
        filledIn("set:").forEach((field, text) -> values.put(field, StringNode.valueOf(text)));
        for (String field : named("null:").keySet()) {
            if (values.put(field, NullNode.getInstance()) != null) {
                throw refusal("%s has both a new value and a tick for NULL. Nothing was saved. Remove one of them."
                        .formatted(field));
            }
        }
        return requireSome(values);
    }

    /** With the last row, where a field that the payload lacks can be named. */
    private Map<String, String> filledIn(String prefix) {
        Map<String, String> values = named(prefix);
        if (text("otherField").isBlank() != text("otherValue").isEmpty()) {
            throw refusal("The last row needs both a field and a value. Nothing was saved. Fill in both, or neither.");
        }
        if (!text("otherField").isBlank()) {
            values.put(text("otherField").strip(), text("otherValue"));
        }
        return values;
    }

    private Map<String, String> named(String prefix) {
        var values = new LinkedHashMap<String, String>();
        inputs.forEach((name, text) -> {
            if (name.startsWith(prefix) && !text.isEmpty()) {
                values.put(name.substring(prefix.length()), text);
            }
        });
        return values;
    }

    private static <T> Map<String, T> requireSome(Map<String, T> values) {
        if (values.isEmpty()) {
            throw refusal(
                    "No field is filled in, so nothing was saved. Fill in at least one, or choose Retry unchanged.");
        }
        return values;
    }

    private String text(String name) {
        return inputs.getOrDefault(name, "");
    }

    private static LazaretException refusal(String message) {
        return LazaretException.invalid("BAD_FORM", message);
    }
}
