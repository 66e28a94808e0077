package io.lazaret.core.draft;

import static java.util.Objects.requireNonNull;

import io.lazaret.core.contract.ContractParser;
import io.lazaret.core.contract.FieldType;
import io.lazaret.core.contract.Yaml;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.value.JsonValues;
import io.lazaret.core.value.Numbers;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns one ODCS property into a field. */
final class OdcsProperty {
    private static final Map<String, FieldType> TYPES = Map.of(
            "string", FieldType.STRING,
            "integer", FieldType.INTEGER,
            "number", FieldType.DECIMAL,
            "boolean", FieldType.BOOLEAN,
            "date", FieldType.DATE,
            "timestamp", FieldType.TIMESTAMP,
            "object", FieldType.OBJECT,
            "array", FieldType.LIST);
    private static final Map<String, String> CHECKS = Map.of(
            "minimum", "min",
            "maximum", "max",
            "exclusiveMinimum", "above",
            "exclusiveMaximum", "below",
            "minLength", "min_length",
            "maxLength", "max_length",
            "minItems", "min_length",
            "maxItems", "max_length");
    private static final Pattern INTEGER_FORMAT = Pattern.compile("([iu])(8|16|32)");
    private static final Pattern ISO_FORMAT = Pattern.compile("yyyy-MM-dd(('T'|T| )HH:mm(:ss(\\.S+)?)?(Z|X+)?)?");

    private final Draft draft;
    private final DraftField field;
    private final String path;
    private final boolean topLevel;

    OdcsProperty(Draft draft, DraftField field, String path, boolean topLevel) {
        this.draft = draft;
        this.field = field;
        this.path = path;
        this.topLevel = topLevel;
    }

    static String physicalName(Yaml element) {
        return element.text("physicalName")
                .orElseGet(() -> element.require("name").text());
    }

    /** Words for a quality check. */
    static String words(Yaml check) {
        String kind = check.text("metric")
                .or(() -> check.text("rule"))
                .or(() -> check.text("engine"))
                .or(() -> check.text("type"))
                .orElse("text");
        return "the quality check " + kind
                + check.text("description")
                        .map(text -> " (" + text.strip() + ")")
                        .orElse("");
    }

    void read(Yaml property) {
        readType(property);
        if (property.flag("required") || property.flag("primaryKey")) {
            field.set("required", "true");
        }
        for (Yaml member : OdcsImport.items(property, "properties")) {
            String name = physicalName(member);
            new OdcsProperty(draft, field.member(name), path + "." + name, false).read(member);
        }
        property.get("items")
                .ifPresent(items -> new OdcsProperty(draft, field.items(), path + "[]", false).read(items));
        property.get("logicalTypeOptions")
                .ifPresent(options -> options.entries().forEach(option -> {
                    if (!readOption(option, options)) {
                        skip(option.key() + (option.isScalar() ? " " + option.text() : ""));
                    }
                }));
        for (Yaml check : OdcsImport.items(property, "quality")) {
            if (!readQuality(check)) {
                skip(words(check));
            }
        }
        OdcsImport.items(property, "relationships").forEach(link -> skip("a relationship"));
        if (!topLevel && property.flag("unique")) {
            skip("unique");
        }
        if (property.text("classification").filter("public"::equalsIgnoreCase).isPresent()) {
            field.set("mask", "none");
        }
    }

    private void readType(Yaml property) {
        Optional<String> logical = property.text("logicalType");
        FieldType type = logical.map(TYPES::get).orElse(FieldType.ANY);
        if (logical.isPresent() && type == FieldType.ANY) {
            skip("the type " + logical.get());
            field.set("type", FieldType.STRING.keyword());
        } else if (property.get("properties").isEmpty() && property.get("items").isEmpty()) {
            boolean whole = property.text("physicalType")
                    .filter(name -> name.matches("(?i)(small|big)?int(eger)?"))
                    .isPresent();
            field.set("type", (type == FieldType.DECIMAL && whole ? FieldType.INTEGER : type).keyword());
        } else {
            field.set("type", (property.get("items").isPresent() ? FieldType.LIST : FieldType.OBJECT).keyword());
        }
    }

    private boolean readOption(Yaml option, Yaml options) {
        return switch (option.key()) {
            case "pattern" -> trySet("pattern", anchored(option.text()));
            case "format" -> readFormat(option.text(), options);
            case "required" -> {
                option.items().forEach(member -> field.member(member.text()).set("required", "true"));
                yield true;
            }
            case "multipleOf" ->
                Numbers.isNumber(option.text())
                        && rule("%s %% " + Numbers.parse(option.text()).toPlainString() + " == 0");
            case "uniqueItems" -> !option.bool() || rule("%1$s.all(a, %1$s.exists_one(b, a == b))");
            case "minProperties" -> rule("size(%s) >= " + option.count());
            case "maxProperties" -> rule("size(%s) <= " + option.count());
            case "minimum" -> trySet(isOn(options, "exclusiveMinimum") ? "above" : "min", option.text());
            case "maximum" -> trySet(isOn(options, "exclusiveMaximum") ? "below" : "max", option.text());
            // In 3.0 these two are flags on the minimum and maximum, and in 3.1 bounds of their own.
            case "exclusiveMinimum", "exclusiveMaximum" ->
                option.text().matches("true|false") || trySet(requireNonNull(CHECKS.get(option.key())), option.text());
            default -> CHECKS.containsKey(option.key()) && trySet(CHECKS.get(option.key()), option.text());
        };
    }

    private boolean readFormat(String format, Yaml options) {
        if (field.isOfType(FieldType.DATE) || field.isOfType(FieldType.TIMESTAMP)) {
            return ISO_FORMAT.matcher(format).matches();
        }
        Matcher integer = INTEGER_FORMAT.matcher(format);
        if (!integer.matches()) {
            return format.equals("i64") || (format.matches("email|uuid|date") && trySet("format", format));
        }
        long values = 1L << Integer.parseInt(integer.group(2));
        long least = integer.group(1).equals("u") ? 0 : -values / 2;
        return (options.get("minimum").isPresent() || trySet("min", Long.toString(least)))
                && (options.get("maximum").isPresent() || trySet("max", Long.toString(least + values - 1)));
    }

    /** A check on a whole data set can be enforced record by record only where it allows no exception. */
    private boolean readQuality(Yaml check) {
        boolean absolute = Stream.of("mustBe", "mustBeLessOrEqualTo")
                .anyMatch(key -> check.text(key).filter("0"::equals).isPresent());
        if (check.text("severity")
                .filter(severity -> severity.matches("(?i)info|warn.*"))
                .isPresent()) {
            return false;
        }
        if (check.text("rule").filter("validValues"::equals).isPresent()) {
            return check.get("validValues").map(this::allow).orElse(false);
        }
        String metric = check.text("metric").or(() -> check.text("rule")).orElse("");
        if (absolute && metric.equals("nullValues")) {
            field.set("required", "true");
            return true;
        }
        Optional<Yaml> arguments = check.get("arguments").filter(given -> absolute && metric.equals("invalidValues"));
        return arguments.stream()
                .flatMap(given -> given.entries().stream())
                .map(argument -> switch (argument.key()) {
                    case "validValues" -> allow(argument);
                    case "pattern" -> !field.has("pattern") && trySet("pattern", anchored(argument.text()));
                    default -> false;
                })
                .reduce(Boolean::logicalAnd)
                .orElse(false);
    }

    private boolean allow(Yaml values) {
        field.allow(
                values.items().stream().filter(Yaml::isScalar).map(Yaml::text).toList());
        return keepIfSound("allowed");
    }

    private boolean trySet(String key, String value) {
        field.set(key, value);
        return keepIfSound(key);
    }

    /** The parser is the judge of what a field can enforce. */
    private boolean keepIfSound(String key) {
        var trial = new StringBuilder("table: a.b.c\nfields:\n");
        field.write(trial, "  ");
        try {
            ContractParser.parse("", trial.toString());
            return true;
        } catch (LazaretException e) {
            field.unset(key);
            return false;
        }
    }

    private boolean rule(String template) {
        if (topLevel) {
            String value = "row[" + JsonValues.write(path) + "]";
            String code = path.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]+", "_");
            draft.rule("INVALID_" + code, value + " != null", String.format(template, value));
        }
        return topLevel;
    }

    private void skip(String what) {
        OdcsImport.notEnforced(draft, path, what);
    }

    private static boolean isOn(Yaml options, String key) {
        return options.text(key).filter("true"::equals).isPresent();
    }

    /** An ODCS pattern may match anywhere in the text, and a field's must match all of it. */
    private static String anchored(String pattern) {
        return pattern.matches("\\^[^|]*[^\\\\]\\$") ? pattern : "(?s:.*)(?:" + pattern + ")(?s:.*)";
    }
}
