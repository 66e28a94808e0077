package io.lazaret.core.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.expression.Expression;
import io.lazaret.core.intake.CsvOptions;
import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.TimePattern;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a contract from YAML. Whatever it could not enforce is an error that names the file and the line. */
public final class ContractParser {
    public static final int LONGEST_FILE = 1 << 20;

    private static final List<String> TABLE_KEYS =
            List.of("table", "owner", "description", "subject_field", "timezone", "fields", "rules");
    private static final List<String> STREAM_KEYS = List.of(
            "stream",
            "owner",
            "description",
            "id_field",
            "version_field",
            "effective_field",
            "subject_field",
            "timezone",
            "csv",
            "fields",
            "rules");
    private static final List<String> CSV_KEYS =
            List.of("delimiter", "header_line", "encoding", "date_format", "timestamp_format", "decimal_comma");
    private static final List<String> RULE_KEYS =
            List.of("code", "when", "must", "message", "action", "accepted_by", "description");
    private static final Pattern STREAM_NAME = Pattern.compile("[a-z0-9_]{1,63}");

    private final Yaml root;
    private final boolean isStream;
    private final ZoneId zone;
    private final FieldParser fieldParser;
    private final Map<String, Field> fields = new LinkedHashMap<>();

    private ContractParser(Yaml root) {
        this.root = root;
        isStream = root.get("stream").isPresent();
        if (isStream == root.get("table").isPresent()) {
            throw root.error(
                    "A contract names either a stream or a table: 'stream: orders' or 'table: shop.public.orders'.");
        }
        root.allowOnly(isStream ? STREAM_KEYS : TABLE_KEYS);
        zone = root.get("timezone").map(ContractParser::zone).orElse(ZoneOffset.UTC);
        fieldParser = new FieldParser(isStream, zone, root.get("owner").isPresent());
    }

    /** Takes the file's name, for errors, and its text. */
    public static Contract parse(String file, String text) {
        if (text.length() > LONGEST_FILE) {
            throw LazaretException.invalid("BAD_CONTRACT", file + " is larger than 1 MB, the limit for a contract.");
        }
        return new ContractParser(Yaml.parse(file, text)).contract();
    }

    private Contract contract() {
        String name = name();
        for (Yaml entry : root.get("fields").map(Yaml::entries).orElse(List.of())) {
            fields.put(entry.key(), fieldParser.topLevel(entry));
        }
        String id = role("id_field", FieldType.STRING, FieldType.INTEGER);
        String version = role("version_field", FieldType.INTEGER);
        String effective = role("effective_field", FieldType.TIMESTAMP, FieldType.DATE);
        // A table's columns have their types from the source.
        String subject = isStream
                ? role("subject_field", FieldType.STRING, FieldType.INTEGER)
                : root.text("subject_field").orElse(null);
        Field subjectField = subject == null ? null : fields.get(subject);
        if (subjectField != null && !subjectField.stored()) {
            throw root.require("subject_field")
                    .error("An erasure finds held records by this field, so it cannot have 'store: false'.");
        }
        if (version != null && (id == null || id.equals(version))) {
            throw root.require("version_field").error("A version belongs to an id. Name another field as id_field.");
        }
        if (isStream && fields.isEmpty()) {
            throw root.error("A stream needs 'fields': they are the columns of its fact table.");
        }
        return new Contract(
                name,
                isStream,
                root.text("owner").orElse(null),
                id,
                version,
                effective,
                subject,
                zone,
                root.get("csv").map(ContractParser::csv).orElse(CsvSettings.DEFAULT),
                List.copyOf(fields.values()),
                root.get("rules").map(Yaml::items).orElse(List.of()).stream()
                        .map(this::rule)
                        .toList());
    }

    private String name() {
        Yaml name = root.require(isStream ? "stream" : "table");
        if (isStream && !STREAM_NAME.matcher(name.text()).matches()) {
            throw name.error("A stream's name has up to 63 lower-case letters, digits and underscores.");
        }
        if (!isStream && !name.text().matches("(?s)[a-z0-9_*?]+\\..+\\..+")) {
            throw name.error("Write the table as source.schema.table, such as shop.public.orders or shop*.public.*.");
        }
        return name.text();
    }

    /** A field that only such a key names is declared by it, with the first of the types. */
    private @Nullable String role(String key, FieldType... types) {
        Yaml entry = root.get(key).orElse(null);
        if (entry == null) {
            return null;
        }
        Field field = fields.computeIfAbsent(entry.text(), name -> FieldParser.implied(entry, types[0]));
        if (!field.stored()) {
            throw entry.error("The store needs the %s, so that field cannot have 'store: false'.".formatted(key));
        }
        if (!List.of(types).contains(field.type())) {
            throw entry.error("The %s must have the type %s."
                    .formatted(key, Arrays.stream(types).map(FieldType::keyword).collect(joining(" or "))));
        }
        return field.name();
    }

    private Rule rule(Yaml rule) {
        rule.allowOnly(RULE_KEYS);
        return new Rule(
                FieldParser.code(rule.require("code")),
                rule.get("when").map(this::expression).orElse(null),
                expression(rule.require("must")),
                fieldParser.action(rule),
                rule.text("message").orElse(null));
    }

    private Expression expression(Yaml entry) {
        String text = entry.text();
        Expression expression;
        try {
            expression = Expression.parse(text);
        } catch (LazaretException e) {
            throw entry.error(e.getMessage());
        }
        for (String variable : expression.variables()) {
            if (isStream && !fields.containsKey(variable)) {
                throw entry.error("The rule reads '%s', which is not under fields. Declare it, or mend the name."
                        .formatted(variable));
            }
        }
        return expression;
    }

    private static ZoneId zone(Yaml entry) {
        try {
            return ZoneId.of(entry.text()).normalized();
        } catch (DateTimeException e) {
            throw entry.error("'%s' is no time zone. Write one such as Europe/London.".formatted(entry.text()));
        }
    }

    private static CsvSettings csv(Yaml csv) {
        csv.allowOnly(CSV_KEYS);
        return new CsvSettings(
                new CsvOptions(
                        csv.get("delimiter").map(ContractParser::delimiter).orElse(null),
                        csv.get("encoding").map(ContractParser::encoding).orElse(UTF_8),
                        csv.get("header_line").map(ContractParser::headerLine).orElse(null)),
                csv.get("date_format").map(entry -> timePattern(entry, false)).orElse(null),
                csv.get("timestamp_format")
                        .map(entry -> timePattern(entry, true))
                        .orElse(null),
                csv.flag("decimal_comma"));
    }

    private static char delimiter(Yaml entry) {
        String text = entry.text().equals("tab") ? "\t" : entry.text();
        if (!text.matches("[\\x01-\\x7f&&[^\"\\r\\n]]")) {
            throw entry.error("The delimiter is one ASCII character in quotes, such as \";\", or the word tab.");
        }
        return text.charAt(0);
    }

    private static int headerLine(Yaml entry) {
        if (entry.count() == 0) {
            throw entry.error("Lines are counted from 1.");
        }
        return entry.count();
    }

    private static Charset encoding(Yaml entry) {
        try {
            return Charset.forName(entry.text());
        } catch (IllegalArgumentException e) {
            throw entry.error("'%s' is no encoding. Write one such as windows-1252.".formatted(entry.text()));
        }
    }

    private static TimePattern timePattern(Yaml entry, boolean withTime) {
        String advice = "'%s' does not describe a whole %s. Write a pattern such as %s: MM is the month, mm the minute."
                .formatted(entry.text(), withTime ? "timestamp" : "date", withTime ? "dd/MM/yyyy HH:mm" : "dd/MM/yyyy");
        try {
            var pattern = new TimePattern(entry.text());
            if (pattern.isComplete(withTime)) {
                return pattern;
            }
        } catch (BadValue e) {
            throw entry.error(advice);
        }
        throw entry.error(advice);
    }
}
