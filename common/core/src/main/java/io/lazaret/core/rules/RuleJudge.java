package io.lazaret.core.rules;

import io.lazaret.core.contract.Action;
import io.lazaret.core.contract.Rule;
import io.lazaret.core.expression.Expression;
import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.Pointers;
import io.lazaret.core.value.Values;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The BUSINESS stage for one rule. */
final class RuleJudge {
    private final Rule rule;
    private final ZoneId zone;
    private final List<String> names;
    private final int[] whenSlots;
    private final int[] mustSlots;
    private final Violation breach;

    /** Takes the names of the values that {@link #judge} will be given. */
    RuleJudge(Rule rule, List<String> names, ZoneId zone) {
        this.rule = rule;
        this.zone = zone;
        this.names = names;
        whenSlots = rule.when() == null ? new int[0] : slots(rule.when(), names);
        mustSlots = slots(rule.must(), names);
        breach = new Violation(
                rule.code(),
                rule.must().reads().stream().findFirst().orElse(""),
                Objects.requireNonNullElse(rule.message(), rule.must() + " does not hold"));
    }

    void judge(@Nullable Object[] values, Instant now, Findings findings) {
        try {
            boolean applies = rule.when() == null || holds(rule.when(), values, whenSlots, now);
            if (applies && !holds(rule.must(), values, mustSlots, now)) {
                findings.add(Stage.BUSINESS, rule.action(), breach);
            }
        } catch (BadValue e) {
            // A missing price is one fault, however many rules need the price.
            if (rule.reads().stream().noneMatch(findings::blames)) {
                findings.add(Stage.BUSINESS, Action.QUARANTINE, undecided(e, values));
            }
        }
    }

    private boolean holds(Expression condition, @Nullable Object[] values, int[] slots, Instant now) {
        return Values.as(Boolean.class, condition.evaluate(values, slots, now, zone));
    }

    private Violation undecided(BadValue cause, @Nullable Object[] values) {
        String message = "%s cannot be evaluated: it %s".formatted(rule.must(), cause.why());
        return rule.variables().stream()
                .filter(name -> cause.why().contains("NULL") && values[names.indexOf(name)] == null)
                .findFirst()
                .map(name -> new Violation(rule.code(), Pointers.child("", name), message + " (" + name + " is NULL)"))
                .orElse(new Violation(rule.code(), breach.field(), message));
    }

    private static int[] slots(Expression expression, List<String> names) {
        return expression.variables().stream().mapToInt(names::indexOf).toArray();
    }
}
