package io.lazaret.core.rules;

import io.lazaret.core.contract.Action;
import io.lazaret.core.contract.Check;
import io.lazaret.core.contract.Field;
import io.lazaret.core.contract.FieldType;
import io.lazaret.core.value.BadValue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The SCHEMA stage for one field and all that is inside it. */
final class FieldJudge {
    private final Field field;
    private final Typer typer;
    private final Check[] checks;
    private final List<FieldJudge> members;
    private final @Nullable FieldJudge items;

    FieldJudge(Field field, Typer typer) {
        this.field = field;
        this.typer = typer;
        checks = field.checks().toArray(Check[]::new);
        members = field.fields().stream()
                .map(member -> new FieldJudge(member, typer))
                .toList();
        items = field.items() == null ? null : new FieldJudge(field.items(), typer);
    }

    /** The value with its declared type, or else the {@link BadValue} that says why it has none. */
    @Nullable
    Object typed(@Nullable Object value, Typing typing) {
        try {
            return value == null || value instanceof BadValue ? value : typer.type(field, value, typing);
        } catch (BadValue e) {
            return e;
        }
    }

    /** A table's types come from its source. A declared one only says how to read a column that holds text or JSON. */
    @Nullable
    Object typedColumn(@Nullable Object value) {
        boolean nested = field.type() == FieldType.OBJECT || field.type() == FieldType.LIST;
        return value instanceof String || nested ? typed(value, Typing.TEXT) : value;
    }

    /** Checks what {@link #typed} gave, and returns it as rules see it: with what is inside it typed too. */
    @Nullable
    Object judge(@Nullable Object value, Place place, Instant now, Findings findings) {
        if (value == null) {
            if (field.required()) {
                findings.add(Stage.SCHEMA, field.action(), place.violation(field.missingCode(), "is missing"));
            }
            return null;
        }
        if (value instanceof BadValue bad) {
            // A warning would deliver the record, and no column could take this value.
            Action action = field.action() == Action.WARN ? Action.QUARANTINE : field.action();
            findings.add(Stage.SCHEMA, action, place.violation(field.code(), bad.why()));
            return bad;
        }
        check(value, place, now, findings);
        if (items != null && value instanceof List<?> list) {
            return items.judgeEach(list, place, now, findings);
        }
        return !members.isEmpty() && value instanceof Map<?, ?> object
                ? judgeMembers(object, place, now, findings)
                : value;
    }

    private void check(Object value, Place place, Instant now, Findings findings) {
        try {
            for (Check check : checks) {
                if (!check.condition().holds(value, now)) {
                    findings.add(Stage.SCHEMA, field.action(), place.violation(field.code(), check.complaint()));
                    return;
                }
            }
        } catch (BadValue e) {
            findings.add(
                    Stage.SCHEMA, Action.QUARANTINE, place.violation(field.code(), "cannot be checked: " + e.why()));
        }
    }

    private List<@Nullable Object> judgeEach(List<?> list, Place place, Instant now, Findings findings) {
        List<@Nullable Object> judged = new ArrayList<>(list.size());
        for (Object item : list) {
            judged.add(judge(typed(item, Typing.JSON), place.item(judged.size()), now, findings));
        }
        return judged;
    }

    private Map<Object, @Nullable Object> judgeMembers(Map<?, ?> object, Place place, Instant now, Findings findings) {
        Map<Object, @Nullable Object> judged = new LinkedHashMap<>(object);
        for (FieldJudge member : members) {
            String name = member.field.name();
            Object given = object.get(name);
            Object value = member.judge(member.typed(given, Typing.JSON), place.member(name), now, findings);
            if (given != null) {
                judged.put(name, value);
            }
        }
        return judged;
    }
}
