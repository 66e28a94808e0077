package io.lazaret.core.patch;

import io.lazaret.core.contract.Field;
import io.lazaret.core.contract.FieldType;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.expression.Expression;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.schema.TableSchema;
import io.lazaret.core.value.Pointers;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A patch that has been found fit for one contract and key, ready for their records. */
public final class Patcher {
    private static final int MOST_COPIED_CHARACTERS = 1 << 20;
    private static final Pattern JSON_SCALAR = Pattern.compile("true|false|-?(0|[1-9][0-9]{0,200})(\\.[0-9]{1,200})?");

    private final Patch patch;
    private final Secrecy secrecy;
    private final @Nullable TableSchema table;

    /**
     * Refuses a patch that would change a table's key or give a masked value away.
     *
     * @param table absent for events
     */
    public Patcher(Patch patch, RuleChain chain, @Nullable TableSchema table) {
        this.patch = patch;
        this.secrecy = new Secrecy(chain.contract(), chain.masks());
        this.table = table;
        patch.steps().forEach(secrecy::check);
        if (table != null) {
            ObjectNode replacement = patch.replacement();
            Stream.concat(
                            patch.steps().stream().flatMap(step -> step.writes().stream()),
                            replacement == null
                                    ? Stream.of()
                                    : replacement.propertyNames().stream().map(name -> Pointers.child("", name)))
                    .forEach(pointer -> requireNoKey(pointer, table));
        }
    }

    private static void requireNoKey(String pointer, TableSchema table) {
        List<String> segments = Pointers.segments(pointer);
        if (segments.isEmpty() || table.key().contains(segments.get(0))) {
            throw LazaretException.invalid(
                    "KEY_CHANGE",
                    "A repair cannot write the key of %s (%s). Nothing was saved. Leave the key out, or change it in the source."
                            .formatted(table.table(), String.join(", ", table.key())));
        }
    }

    /**
     * Gives the patched copy, or throws {@link LazaretException} with the reason why the patch does not suit this record.
     *
     * @param held absent for bytes that do not parse
     * @param textOnly whether its values are all text, as in a table's row or a line of CSV
     * @param computer evaluates an expression on the record as it was held
     */
    public ObjectNode apply(@Nullable ObjectNode held, boolean textOnly, Function<Expression, JsonNode> computer) {
        JsonNode document = start(held);
        long copied = 0;
        for (Step step : patch.steps()) {
            String from = step.from();
            Expression expression = step.expression();
            JsonNode value = expression != null ? computer.apply(expression) : textOnly ? step.value() : typed(step);
            if (from != null) {
                copied += document.at(from).toString().length();
            }
            if (copied > MOST_COPIED_CHARACTERS) {
                throw misfit("The patch copies more than 1 MB.");
            }
            document = apply(step, document, value);
        }
        if (!(document instanceof ObjectNode object)) {
            throw misfit("The patch leaves something other than a JSON object.");
        }
        return table == null ? object : asRow(object, table);
    }

    private JsonNode start(@Nullable ObjectNode held) {
        ObjectNode replacement = patch.replacement();
        if (replacement == null) {
            if (held == null) {
                throw misfit("It has no payload that can be read, so it needs a replacement.");
            }
            return held.deepCopy();
        }
        if (held != null) {
            replacement.propertyNames().forEach(name -> secrecy.requireStored(Pointers.child("", name)));
        }
        ObjectNode document = replacement.deepCopy();
        if (table != null && held != null) {
            table.key().forEach(column -> document.set(column, held.get(column)));
        }
        return document;
    }

    private JsonNode apply(Step step, JsonNode document, @Nullable JsonNode value) {
        String from = step.from();
        boolean mustExist = step.needsItsPath();
        boolean inView =
                (from == null || secrecy.shows(document, from)) && (!mustExist || secrecy.shows(document, step.path()));
        return (inView ? step.applyTo(document, value) : Optional.<JsonNode>empty())
                .filter(result -> mustExist || secrecy.shows(result, step.path()))
                .orElseThrow(() -> misfit(
                        step.op() == Step.Op.TEST
                                ? "The test of %s does not hold.".formatted(Secrecy.name(step.path()))
                                : "'%s' names a place that the record does not show.".formatted(step)));
    }

    /** A form sends only text, so text that is set in a number's or a boolean's place is read as one. */
    private @Nullable JsonNode typed(Step step) {
        JsonNode value = step.value();
        if (step.op() != Step.Op.SET
                || value == null
                || !value.isString()
                || !JSON_SCALAR.matcher(value.asString()).matches()) {
            return value;
        }
        FieldType type = secrecy.declared(step.path()).map(Field::type).orElse(FieldType.ANY);
        boolean scalar = type == FieldType.INTEGER || type == FieldType.DECIMAL || type == FieldType.BOOLEAN;
        return scalar ? Documents.parse("value", value.asString()) : value;
    }

    /** Exactly the table's columns, each as text. One that was removed is NULL. */
    private static ObjectNode asRow(ObjectNode document, TableSchema table) {
        ObjectNode row = JsonNodeFactory.instance.objectNode();
        table.columns().forEach(column -> row.put(column.name(), text(document.path(column.name()))));
        for (String name : document.propertyNames()) {
            if (!row.has(name)) {
                throw misfit("%s has no column '%s'.".formatted(table.table(), name));
            }
        }
        return row;
    }

    private static @Nullable String text(JsonNode value) {
        if (value.isMissingNode() || value.isNull()) {
            return null;
        }
        if (value.isNumber()) {
            return value.decimalValue().toPlainString();
        }
        if (value.isBoolean()) {
            return value.asBoolean() ? "t" : "f";
        }
        return value.isString() ? value.asString() : value.toString();
    }

    private static LazaretException misfit(String why) {
        return LazaretException.invalid("PATCH_DOES_NOT_APPLY", why);
    }
}
