package io.lazaret.core.rules;

import io.lazaret.core.contract.Action;
import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.Field;
import io.lazaret.core.contract.FieldType;
import io.lazaret.core.event.Row;
import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.JsonValues;
import io.lazaret.core.value.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The SCHEMA and BUSINESS stages for the events of one stream. Fields that the contract omits are not looked at. */
final class EventJudge {
    /** A target indexes the id, and PostgreSQL's index entries end at about 2,700 bytes. */
    private static final int LONGEST_ID = 512;

    private final Contract contract;
    private final List<String> names;
    private final FieldJudge[] fields;
    private final Place[] places;
    private final RuleJudge[] rules;
    private final int id;
    private final int version;
    private final int effective;

    EventJudge(Contract contract) {
        this.contract = contract;
        var typer = new Typer(contract);
        names = contract.fields().stream().map(Field::name).toList();
        fields = contract.fields().stream()
                .map(field -> new FieldJudge(field, typer))
                .toArray(FieldJudge[]::new);
        places = names.stream().map(Place::of).toArray(Place[]::new);
        rules = contract.rules().stream()
                .map(rule -> new RuleJudge(rule, names, contract.timezone()))
                .toArray(RuleJudge[]::new);
        id = names.indexOf(contract.idField());
        version = names.indexOf(contract.versionField());
        effective = names.indexOf(contract.effectiveField());
    }

    /** For a repair: a value that lacks its declared type is given as it came, so that an expression can convert it. */
    @Nullable
    Object bestReading(JsonNode event, String name, Typing typing) {
        Object given = given(event, name);
        int index = names.indexOf(name);
        Object typed = index < 0 ? given : typed(index, given, typing);
        return typed instanceof BadValue ? given : typed;
    }

    Verdict judge(JsonNode event, Typing typing, Instant now) {
        var findings = new Findings();
        @Nullable Object[] typed = new Object[fields.length];
        @Nullable Object[] values = new Object[fields.length];
        for (int i = 0; i < fields.length; i++) {
            typed[i] = typed(i, given(event, names.get(i)), typing);
            values[i] = fields[i].judge(typed[i], places[i], now, findings);
        }
        EventKey key = id < 0 ? null : key(typed, findings);
        for (RuleJudge rule : rules) {
            rule.judge(values, now, findings);
        }
        return findings.rejects() ? findings.rejected(key) : findings.accepted(fact(key, typed));
    }

    private static @Nullable Object given(JsonNode event, String name) {
        try {
            return JsonValues.of(event.path(name));
        } catch (BadValue e) {
            return e;
        }
    }

    private @Nullable Object typed(int index, @Nullable Object given, Typing typing) {
        return typing == Typing.TEXT && "".equals(given) ? null : fields[index].typed(given, typing);
    }

    /** Whatever the contract asks of them, an event without a usable id and version could not be counted once. */
    private @Nullable EventKey key(@Nullable Object[] typed, Findings findings) {
        Object number = version < 0 ? null : typed[version];
        if (typed[id] instanceof BadValue || number instanceof BadValue) {
            return null;
        }
        Object given = typed[id];
        String text = given == null ? "" : Values.text(given);
        long revision = number instanceof BigDecimal whole ? whole.longValue() : 0;
        if (text.isBlank()) {
            return refuse(id, contract.fields().get(id).missingCode(), "is missing", findings);
        }
        if (text.length() > LONGEST_ID) {
            return refuse(id, contract.fields().get(id).code(), "is longer than " + LONGEST_ID, findings);
        }
        if (revision < 0) {
            return refuse(version, contract.fields().get(version).code(), "is less than 0", findings);
        }
        return new EventKey(text, revision);
    }

    private @Nullable EventKey refuse(int index, String code, String complaint, Findings findings) {
        Violation violation = places[index].violation(code, complaint);
        if (!findings.blames(violation.field())) {
            findings.add(Stage.SCHEMA, Action.QUARANTINE, violation);
        }
        return null;
    }

    private Fact fact(@Nullable EventKey key, @Nullable Object[] typed) {
        @Nullable String[] texts = new String[typed.length];
        for (int i = 0; i < texts.length; i++) {
            Object value = typed[i];
            if (value != null) {
                texts[i] =
                        contract.fields().get(i).type() == FieldType.ANY ? JsonValues.write(value) : Values.text(value);
            }
        }
        Object from = effective < 0 ? null : typed[effective];
        return new Fact(key, from == null ? null : Values.instant(from, contract.timezone()), new Row(names, texts));
    }
}
