package io.lazaret.core.draft;

import io.lazaret.core.contract.FieldType;
import io.lazaret.core.contract.Format;
import io.lazaret.core.rules.Typing;
import io.lazaret.core.value.Numbers;
import io.lazaret.core.value.Times;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What the sampled values of one field have in common. It keeps no value, so none can end up in a draft. */
final class Profile {
    /** Up to this share of odd values is taken for bad data, and more for a sign that the check is wrong. */
    private static final double TOLERATED = 0.02;

    /** An object with more keys than this uses them as data. */
    private static final int MOST_MEMBERS = 200;

    private static final List<Format> FORMATS = List.of(Format.UUID, Format.EMAIL, Format.CURRENCY, Format.COUNTRY);
    private static final Pattern LEADING_ZERO = Pattern.compile("[+]|-?0[0-9]");
    private static final Pattern COMMA_DECIMAL = Pattern.compile("-?[0-9]+,[0-9]+");
    private static final Pattern LOCAL_DATE = Pattern.compile("[0-9]{1,4}[./-][0-9]{1,2}[./-][0-9]{2,4}( .*)?");

    private final Map<FieldType, Long> types = new EnumMap<>(FieldType.class);
    private final Map<Format, Long> formats = new EnumMap<>(Format.class);
    private final Map<String, Profile> members = new LinkedHashMap<>();
    private @Nullable Profile items;
    private long present;
    private long negative;
    private long commaDecimals;
    private long localDates;
    private boolean finerThanMicroseconds;

    void see(JsonNode value, Typing typing) {
        if (value.isNull()) {
            return;
        }
        present++;
        types.merge(typeOf(value, typing), 1L, Long::sum);
        if (value.isObject()) {
            value.forEachEntry((name, member) -> {
                if (members.containsKey(name) || members.size() <= MOST_MEMBERS) {
                    members.computeIfAbsent(name, key -> new Profile()).see(member, typing);
                }
            });
        } else if (value.isArray()) {
            Profile each = items == null ? new Profile() : items;
            items = each;
            value.forEach(item -> each.see(item, typing));
        } else {
            seeText(value.asString());
        }
    }

    private void seeText(String text) {
        FORMATS.stream().filter(format -> format.fits(text)).forEach(format -> formats.merge(format, 1L, Long::sum));
        negative += text.startsWith("-") ? 1 : 0;
        commaDecimals += COMMA_DECIMAL.matcher(text).matches() ? 1 : 0;
        localDates += LOCAL_DATE.matcher(text).matches() ? 1 : 0;
    }

    private FieldType typeOf(JsonNode value, Typing typing) {
        return switch (value.getNodeType()) {
            case OBJECT -> FieldType.OBJECT;
            case ARRAY -> FieldType.LIST;
            case BOOLEAN -> FieldType.BOOLEAN;
            case NUMBER -> value.isIntegralNumber() && value.canConvertToLong() ? FieldType.INTEGER : FieldType.DECIMAL;
            default -> typeOfText(value.asString(), typing);
        };
    }

    private FieldType typeOfText(String text, Typing typing) {
        if (Format.DATE.fits(text)) {
            return FieldType.DATE;
        }
        if (Format.TIMESTAMP.fits(text)) {
            finerThanMicroseconds |= Times.timestamp(text, ZoneOffset.UTC).get(ChronoField.NANO_OF_SECOND) % 1000 != 0;
            return FieldType.TIMESTAMP;
        }
        if (typing == Typing.TEXT && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
            return FieldType.BOOLEAN;
        }
        // A postcode or a telephone number would lose its first digit as a number.
        if (typing == Typing.TEXT
                && Numbers.isNumber(text)
                && !LEADING_ZERO.matcher(text).lookingAt()) {
            return text.matches("-?[0-9]{1,18}") ? FieldType.INTEGER : FieldType.DECIMAL;
        }
        return FieldType.STRING;
    }

    Map<String, Profile> members() {
        return members;
    }

    long present() {
        return present;
    }

    /** Gives a field of an event its type, and then its checks. */
    void describe(DraftField field, long outOf, Typing typing) {
        FieldType type = type(typing);
        field.set("type", type.keyword());
        if (present > 0 && present == outOf) {
            field.set("required", "true");
        } else if (isNearly(present, outOf)) {
            field.remark("absent from %d of %d: required?".formatted(outOf - present, outOf));
        }
        switch (type) {
            case STRING -> describeText(field, typing);
            case INTEGER, DECIMAL -> describeNumber(field);
            case TIMESTAMP -> {
                if (finerThanMicroseconds) {
                    field.set("truncate", "true").remark("the sample is finer than microseconds, and would be cut");
                }
            }
            case OBJECT -> {
                if (members.size() <= MOST_MEMBERS) {
                    members.forEach(
                            (name, member) -> member.describe(field.member(name), count(FieldType.OBJECT), typing));
                }
            }
            case LIST -> {
                if (items != null && items.present > 0) {
                    items.describe(field.items(), 0, typing);
                }
            }
            default -> {}
        }
    }

    void describeFormat(DraftField field) {
        formats.forEach((format, count) -> {
            if (isNearly(count, present)) {
                field.set("format", format.name().toLowerCase(Locale.ROOT));
                if (count < present) {
                    field.remark("%d of %d would be held".formatted(present - count, present));
                }
            }
        });
    }

    void describeNumber(DraftField field) {
        if (present > 0 && negative == 0) {
            field.set("min", "0");
        }
    }

    private void describeText(DraftField field, Typing typing) {
        describeFormat(field);
        long numbers = count(FieldType.INTEGER) + count(FieldType.DECIMAL);
        if (typing == Typing.TEXT && commaDecimals > 0 && isNearly(commaDecimals + numbers, present)) {
            field.remark("if the comma is a decimal mark, use type decimal and set csv.decimal_comma");
        } else if (typing == Typing.TEXT && isNearly(numbers, present)) {
            field.remark("all but %d are numbers".formatted(present - numbers));
        } else if (typing == Typing.TEXT && isNearly(localDates, present)) {
            field.remark("if these are dates, give their type and set csv.date_format or csv.timestamp_format");
        }
    }

    /** A cell can always be text, so it gets another type only if every one has it. */
    private FieldType type(Typing typing) {
        long numbers = count(FieldType.INTEGER) + count(FieldType.DECIMAL);
        LongPredicate enough =
                count -> typing == Typing.TEXT ? count > 0 && count == present : isNearly(count, present);
        if (enough.test(numbers)) {
            return count(FieldType.DECIMAL) > 0 ? FieldType.DECIMAL : FieldType.INTEGER;
        }
        long texts = count(FieldType.STRING) + count(FieldType.DATE) + count(FieldType.TIMESTAMP);
        return types.keySet().stream()
                .filter(type -> enough.test(count(type)))
                .findFirst()
                .orElse(typing == Typing.TEXT || present == 0 || enough.test(texts) ? FieldType.STRING : FieldType.ANY);
    }

    private long count(FieldType type) {
        return types.getOrDefault(type, 0L);
    }

    private static boolean isNearly(long part, long whole) {
        return part > 0 && whole > 0 && part >= whole * (1 - TOLERATED);
    }
}
