package io.lazaret.core.patch;

import com.google.re2j.Pattern;
import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.Field;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.expression.Expression;
import io.lazaret.core.mask.Masks;
import io.lazaret.core.value.Pointers;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Keeps a patch from telling its author a masked value. Whoever may choose a question and see its answer, even as a
 * count of passes or the shape of a result, can read any value a bit at a time. So a masked value may be moved and
 * tidied, but never compared, cut, or mixed with a constant, and it never comes to rest where more of it would show.
 */
final class Secrecy {
    private static final String FIELD = "[\\pL_][\\pL\\pN_]*(?:\\.[\\pL_][\\pL\\pN_]*)*";
    private static final String TIDY =
            "\\.(?:(?:trim|upperAscii|lowerAscii|abs)\\(\\)|replace\\((?:' '|\" \"), *(?:''|\"\")\\))";
    private static final String TERM = " *" + FIELD + "(?:" + TIDY + ")* *";
    private static final String TERMS = TERM + "(?:[+*]" + TERM + ")*";
    private static final Pattern BLIND =
            Pattern.compile(TERMS + "|(?:" + FIELD + "|\\(" + TERMS + "\\))\\.round\\([0-9]\\)");

    private final Contract contract;
    private final Masks masks;

    Secrecy(Contract contract, Masks masks) {
        this.contract = contract;
        this.masks = masks;
    }

    /** Refuses by the step and the contract alone, so that a refusal says nothing about any record. */
    void check(Step step) {
        Stream.of(
                        Stream.of(step.path()),
                        Stream.ofNullable(step.from()),
                        Stream.ofNullable(step.expression()).flatMap(expression -> expression.reads().stream()))
                .flatMap(pointers -> pointers)
                .forEach(this::requireStored);
        if (step.op() == Step.Op.TEST && !masks.isOpen(step.path())) {
            throw refusal("A test of %s would tell whether a guess at its masked value is right."
                    .formatted(name(step.path())));
        }
        String from = step.from();
        if (from != null) {
            checkFlow(from, step.path());
        }
        Expression expression = step.expression();
        if (expression != null && !expression.reads().stream().allMatch(masks::isOpen)) {
            expression.reads().forEach(read -> checkFlow(read, step.path()));
            String text = expression.toString().strip();
            long terms = 1 + text.chars().filter(c -> c == '+' || c == '*').count();
            if (!BLIND.matches(text)
                    || expression.reads().size() != terms
                    || !expression.reads().stream().allMatch(this::isNamedOpenly)) {
                throw refusal(
                        ("The expression for %s reads a masked field, so it may only tidy (trim(), upperAscii(), lowerAscii(), abs(),"
                                        + " replace(' ', '')), add or multiply fields, each used once, and round the result.")
                                .formatted(name(step.path())));
            }
        }
    }

    /** Such a value must reach the targets as it came, and must not enter the store by way of another field. */
    void requireStored(String pointer) {
        for (String field : masks.keptOut()) {
            if (pointer.isEmpty() || Documents.isWithin(pointer, Pointers.child("", field))) {
                throw LazaretException.invalid(
                        "FIELD_NOT_STORED",
                        "The contract keeps %s out of the store, so a repair can neither read nor write it. Nothing was saved. Mend it at the source."
                                .formatted(field));
            }
        }
    }

    private boolean isNamedOpenly(String pointer) {
        return declared(pointer).isPresent()
                || (!contract.isStream() && Pointers.segments(pointer).size() == 1);
    }

    private void checkFlow(String from, String to) {
        if (masks.isOpen(from) || (from.equals(to) && !masks.revealsAny(to))) {
            return;
        }
        if (to.isEmpty()
                || masks.revealsAny(to)
                || isSearchable(to, from)
                || (masks.hidesFully(from) && !hidesWholly(to))) {
            throw refusal(
                    "%s is masked, and would show or could be searched for in %s. Type the value, or have the contract open the field."
                            .formatted(name(from), name(to)));
        }
    }

    private boolean hidesWholly(String pointer) {
        return masks.hidesFully(pointer)
                && declared(pointer)
                        .filter(field -> !field.fields().isEmpty() || field.items() != null)
                        .isEmpty();
    }

    private boolean isSearchable(String to, String from) {
        String field = Pointers.segments(to).stream().findFirst().orElse("");
        return !from.equals(to)
                && (field.equals(contract.idField()) || contract.lookupFields().contains(field));
    }

    /** Whether the masked view has this place. Keys can be data, and a patch must not find out which exist. */
    boolean shows(JsonNode document, String pointer) {
        List<String> segments = Pointers.segments(pointer);
        if (segments.isEmpty() || (segments.size() == 1 && isNamedOpenly(pointer))) {
            return true;
        }
        JsonNode masked = masks.mask(document);
        return masked.at(pointer.substring(0, pointer.lastIndexOf('/'))).isArray()
                || !masked.at(pointer).isMissingNode();
    }

    /** The contract's word on the value at this pointer. */
    Optional<Field> declared(String pointer) {
        List<Field> fields = contract.fields();
        Field found = null;
        for (String segment : Pointers.segments(pointer)) {
            found = found != null && found.items() != null
                    ? found.items()
                    : fields.stream()
                            .filter(field -> field.name().equals(segment))
                            .findFirst()
                            .orElse(null);
            if (found == null) {
                break;
            }
            fields = found.fields();
        }
        return Optional.ofNullable(found);
    }

    static String name(String pointer) {
        return pointer.isEmpty() ? "the whole record" : pointer;
    }

    private static LazaretException refusal(String why) {
        return LazaretException.invalid("MASKED_VALUE", why + " Nothing was saved.");
    }
}
