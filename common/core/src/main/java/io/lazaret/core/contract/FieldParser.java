package io.lazaret.core.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a contract. */
final class FieldParser {
    private static final List<String> KEYS = Stream.of(
                    List.of("type", "required"),
                    CheckParser.KEYS,
                    List.of(
                            "fields",
                            "items",
                            "truncate",
                            "code",
                            "action",
                            "accepted_by",
                            "mask",
                            "lookup",
                            "store",
                            "description"))
            .flatMap(List::stream)
            .toList();
    private static final Pattern LAST_CHARACTERS = Pattern.compile("last[ _]?([1-9][0-9]?)");
    private static final int LONGEST_COLUMN_NAME = 63;
    private static final int MOST_FIELDS = 5_000;

    private final boolean isStream;
    private final ZoneId zone;
    private final boolean hasOwner;
    private int count;

    FieldParser(boolean isStream, ZoneId zone, boolean hasOwner) {
        this.isStream = isStream;
        this.zone = zone;
        this.hasOwner = hasOwner;
    }

    Field topLevel(Yaml entry) {
        if (isStream) {
            requireColumnName(entry, entry.key());
        }
        return field(entry, entry.key(), entry.key(), null);
    }

    /** The field that a key such as {@code id_field} names without declaring it. */
    static Field implied(Yaml entry, FieldType type) {
        String name = entry.text();
        requireColumnName(entry, name);
        return new Field(
                name,
                type,
                false,
                List.of(),
                "INVALID_" + codeOf(name),
                "MISSING_" + codeOf(name),
                Action.QUARANTINE,
                false,
                Mask.SHAPE,
                false,
                true,
                List.of(),
                null);
    }

    static String code(Yaml entry) {
        if (!entry.text().matches("[A-Z][A-Z0-9_]{0,99}")) {
            throw entry.error("A code has up to 100 capital letters, digits and underscores, such as TOTAL_MISMATCH.");
        }
        return entry.text();
    }

    /** Of a field or a rule. */
    Action action(Yaml owner) {
        Action action =
                owner.get("action").map(entry -> entry.choice(Action.class)).orElse(Action.QUARANTINE);
        boolean accepted =
                owner.text("accepted_by").filter(name -> !name.isBlank()).isPresent();
        if (action == Action.DROP && !(accepted && hasOwner)) {
            throw owner.require("action")
                    .error(
                            "Dropping loses records for good. Give the contract an 'owner', and add 'accepted_by' here with the name of the person who accepts that for the owner.");
        }
        if (action != Action.DROP && accepted) {
            throw owner.require("accepted_by").error("accepted_by belongs to 'action: drop'.");
        }
        return action;
    }

    /** A field inside another has its mask, unless it names its own. */
    private Field field(Yaml entry, String name, String path, @Nullable Mask inherited) {
        if (++count > MOST_FIELDS) {
            throw entry.error("A contract has at most " + MOST_FIELDS + " fields.");
        }
        entry.allowOnly(KEYS);
        FieldType type = type(entry, inherited == null);
        List<Check> checks = new CheckParser(type, zone).checks(entry);
        Mask mask = entry.get("mask").map(FieldParser::mask).orElse(inherited == null ? Mask.SHAPE : inherited);
        if (entry.flag("lookup") && (inherited != null || type == FieldType.OBJECT || type == FieldType.LIST)) {
            throw entry.require("lookup").error("Only a top-level field with a single value can be opened for lookup.");
        }
        if (entry.flag("truncate") && type != FieldType.TIMESTAMP) {
            throw entry.require("truncate").error("truncate belongs to 'type: timestamp'.");
        }
        boolean stored = entry.get("store").isEmpty() || entry.flag("store");
        if (!stored && (inherited != null || entry.flag("lookup"))) {
            throw entry.require("store")
                    .error("Only a top-level field that is not opened for lookup can be kept out of the store.");
        }
        Optional<String> code = entry.get("code").map(FieldParser::code);
        return new Field(
                name,
                type,
                entry.flag("required"),
                checks,
                code.orElse("INVALID_" + codeOf(path)),
                code.filter(given -> checks.isEmpty()).orElse("MISSING_" + codeOf(path)),
                action(entry),
                entry.flag("truncate"),
                mask,
                entry.flag("lookup"),
                stored,
                entry.get("fields").map(Yaml::entries).orElse(List.of()).stream()
                        .map(member -> field(member, member.key(), path + "_" + member.key(), mask))
                        .toList(),
                entry.get("items").map(items -> field(items, name, path, mask)).orElse(null));
    }

    private FieldType type(Yaml entry, boolean topLevel) {
        boolean hasFields = entry.get("fields").isPresent();
        boolean hasItems = entry.get("items").isPresent();
        FieldType plain = isStream && topLevel ? FieldType.STRING : FieldType.ANY;
        FieldType nested = hasFields ? FieldType.OBJECT : FieldType.LIST;
        FieldType type = entry.get("type")
                .map(given -> given.choice(FieldType.class))
                .orElse(hasFields || hasItems ? nested : plain);
        if (hasFields && type != FieldType.OBJECT) {
            throw entry.require("fields")
                    .error("fields belongs to 'type: object'. For a list of objects, put it under items.");
        }
        if (hasItems && type != FieldType.LIST) {
            throw entry.require("items").error("items belongs to 'type: list'.");
        }
        return type;
    }

    private static Mask mask(Yaml entry) {
        Matcher last = LAST_CHARACTERS.matcher(entry.text());
        if (last.matches()) {
            return new Mask(Mask.Kind.LAST, Integer.parseInt(last.group(1)));
        }
        return switch (entry.text()) {
            case "none" -> Mask.NONE;
            case "shape" -> Mask.SHAPE;
            case "full" -> Mask.FULL;
            default ->
                throw entry.error(
                        "'%s' is no mask. Use none, shape, full, or one such as last4.".formatted(entry.text()));
        };
    }

    private static String codeOf(String path) {
        return path.toUpperCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{M}\\p{N}]+", "_");
    }

    private static void requireColumnName(Yaml entry, String name) {
        if (name.isEmpty()
                || name.startsWith("_lz_")
                || name.indexOf(0) >= 0
                || name.getBytes(UTF_8).length > LONGEST_COLUMN_NAME) {
            throw entry.error("'%s' cannot name a column: that takes 1 to 63 bytes, and _lz_ begins Lazaret's own."
                    .formatted(name));
        }
    }
}
