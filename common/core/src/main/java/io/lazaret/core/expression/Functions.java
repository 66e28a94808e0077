package io.lazaret.core.expression;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.lazaret.core.text.Patterns;
import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.Numbers;
import io.lazaret.core.value.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The functions of an expression. {@code x.f(y)} and {@code f(x, y)} are the same call. */
final class Functions {
    private record Definition(int fewest, int most, Function<Call, @Nullable Object> body) {}

    private static final Map<String, Definition> ALL = new TreeMap<>();

    static {
        define("has", 1, call -> call.value(0) != null);
        define("size", 1, call -> BigDecimal.valueOf(size(call.value(0))));
        define("now", 0, call -> call.frame().now);
        define("coalesce", 2, call -> call.value(0) != null ? call.value(0) : call.value(1));

        define("contains", 2, call -> call.text(0).contains(call.text(1)));
        define("startsWith", 2, call -> call.text(0).startsWith(call.text(1)));
        define("endsWith", 2, call -> call.text(0).endsWith(call.text(1)));
        define("upperAscii", 1, call -> shiftCase(call.text(0), 'a', 'A'));
        define("lowerAscii", 1, call -> shiftCase(call.text(0), 'A', 'a'));
        define("trim", 1, call -> trim(call.text(0)));
        define("indexOf", 2, call -> BigDecimal.valueOf(indexOf(call.text(0), call.text(1))));
        define("replace", 3, Functions::replace);
        define("split", 2, Functions::split);
        define("join", 1, 2, Functions::join);
        define("substring", 2, 3, Functions::substring);

        define("abs", 1, call -> call.number(0).abs());
        define("round", 1, 2, call -> round(call, RoundingMode.HALF_UP));
        define("floor", 1, 2, call -> round(call, RoundingMode.FLOOR));
        define("ceil", 1, 2, call -> round(call, RoundingMode.CEILING));
        define("sum", 1, call -> call.list(0).stream().map(Operators::number).reduce(BigDecimal.ZERO, BigDecimal::add));

        define("string", 1, call -> string(call.value(0)));
        define("int", 1, call -> decimal(call.value(0)).setScale(0, RoundingMode.DOWN));
        define("decimal", 1, call -> decimal(call.value(0)));
        define("double", 1, call -> decimal(call.value(0)));
        define("bool", 1, call -> Conversions.bool(call.value(0)));
        define("timestamp", 1, 2, Conversions::timestamp);
        define("date", 1, 2, Conversions::date);
        define("duration", 1, call -> Conversions.duration(call.text(0)));

        // CEL counts months, days of the month and days of the year from zero, and weekdays from Sunday.
        defineTimePart("getFullYear", ZonedDateTime::getYear);
        defineTimePart("getMonth", time -> time.getMonthValue() - 1);
        defineTimePart("getDate", ZonedDateTime::getDayOfMonth);
        defineTimePart("getDayOfMonth", time -> time.getDayOfMonth() - 1);
        defineTimePart("getDayOfYear", time -> time.getDayOfYear() - 1);
        defineTimePart("getDayOfWeek", time -> time.getDayOfWeek().getValue() % 7);
        defineTimePart("getHours", ZonedDateTime::getHour);
        defineTimePart("getMinutes", ZonedDateTime::getMinute);
        defineTimePart("getSeconds", ZonedDateTime::getSecond);
    }

    private Functions() {}

    static Term of(String name, List<Term> arguments) {
        if (name.equals("matches")) {
            return matches(arguments);
        }
        Definition function = ALL.get(name);
        if (function == null) {
            throw Translator.refusal("there is no function '%s'. There are: matches, %s"
                    .formatted(name, String.join(", ", ALL.keySet())));
        }
        if (arguments.size() < function.fewest() || arguments.size() > function.most()) {
            throw Translator.refusal("%s does not take %d arguments".formatted(name, arguments.size()));
        }
        if (name.equals("duration") && arguments.get(0) instanceof Term.Constant literal) {
            return new Term.Constant(Conversions.duration(Values.as(String.class, literal.value())));
        }
        return frame -> function.body().apply(Call.of(arguments, frame));
    }

    private static void define(String name, int arguments, Function<Call, @Nullable Object> body) {
        define(name, arguments, arguments, body);
    }

    private static void define(String name, int fewest, int most, Function<Call, @Nullable Object> body) {
        ALL.put(name, new Definition(fewest, most, body));
    }

    private static void defineTimePart(String name, ToIntFunction<ZonedDateTime> part) {
        define(name, 1, 2, call -> {
            ZoneId zone = call.count() == 2 ? ZoneId.of(call.text(1)) : call.frame().zone;
            return BigDecimal.valueOf(
                    part.applyAsInt(Values.instant(call.value(0), zone).atZone(zone)));
        });
    }

    /** The pattern is a literal, so that it is compiled once and no record can supply a costly one. */
    private static Term matches(List<Term> arguments) {
        if (arguments.size() != 2
                || !(arguments.get(1) instanceof Term.Constant literal && literal.value() instanceof String regex)) {
            throw Translator.refusal("write matches as text.matches('pattern')");
        }
        try {
            Pattern pattern = Patterns.compile(regex);
            Term subject = arguments.get(0);
            return frame -> pattern.matcher(Values.as(String.class, subject.evaluate(frame)))
                    .find();
        } catch (PatternSyntaxException e) {
            throw Translator.refusal("its pattern is not RE2 (" + e.getDescription() + ")");
        }
    }

    private static int size(@Nullable Object value) {
        if (value instanceof String text) {
            return text.codePointCount(0, text.length());
        }
        return value instanceof Map<?, ?> members
                ? members.size()
                : Values.as(List.class, value).size();
    }

    private static String shiftCase(String text, char from, char to) {
        char[] letters = text.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] >= from && letters[i] < from + 26) {
                letters[i] = (char) (letters[i] - from + to);
            }
        }
        return new String(letters);
    }

    /** Takes no-break spaces too, which {@link String#strip} leaves and spreadsheets are full of. */
    private static String trim(String text) {
        IntPredicate blank = i -> Character.isWhitespace(text.charAt(i)) || Character.isSpaceChar(text.charAt(i));
        int start = 0;
        int end = text.length();
        while (start < end && blank.test(start)) {
            start++;
        }
        while (start < end && blank.test(end - 1)) {
            end--;
        }
        return text.substring(start, end);
    }

    private static int indexOf(String text, String part) {
        int index = text.indexOf(part);
        return index < 0 ? index : text.codePointCount(0, index);
    }

    private static String replace(Call call) {
        List<String> pieces = split(call);
        call.frame()
                .spendOnText(call.text(0).length()
                        + (long) pieces.size() * call.text(2).length());
        return String.join(call.text(2), pieces);
    }

    private static List<String> split(Call call) {
        String text = call.text(0);
        String separator = call.text(1);
        if (separator.isEmpty()) {
            throw new BadValue("looks for empty text");
        }
        List<String> pieces = new ArrayList<>();
        int start = 0;
        for (int end = text.indexOf(separator); end >= 0; end = text.indexOf(separator, start)) {
            call.frame().spend(1);
            pieces.add(text.substring(start, end));
            start = end + separator.length();
        }
        pieces.add(text.substring(start));
        return pieces;
    }

    private static String join(Call call) {
        String separator = call.count() == 2 ? call.text(1) : "";
        var joined = new StringJoiner(separator);
        for (Object item : call.list(0)) {
            String piece = Values.as(String.class, item);
            call.frame().spendOnText((long) piece.length() + separator.length());
            joined.add(piece);
        }
        return joined.toString();
    }

    private static String substring(Call call) {
        String text = call.text(0);
        int length = size(text);
        int start = call.number(1).intValueExact();
        int end = call.count() == 3 ? call.number(2).intValueExact() : length;
        if (start < 0 || start > end || end > length) {
            throw new BadValue("asks for characters that the text does not have");
        }
        return text.substring(text.offsetByCodePoints(0, start), text.offsetByCodePoints(0, end));
    }

    private static BigDecimal round(Call call, RoundingMode mode) {
        int places = call.count() == 2 ? call.number(1).intValueExact() : 0;
        if (places > Numbers.LIMIT || places < -Numbers.LIMIT) {
            throw new BadValue("rounds to more than " + Numbers.LIMIT + " places");
        }
        return call.number(0).setScale(places, mode);
    }

    private static String string(@Nullable Object value) {
        if (value == null || value instanceof List || value instanceof Map) {
            throw new BadValue("cannot make text of " + Values.kind(value));
        }
        return value instanceof Boolean || value instanceof Instant ? value.toString() : Values.text(value);
    }

    private static BigDecimal decimal(@Nullable Object value) {
        return value instanceof String text ? Conversions.read(() -> Numbers.parse(text)) : Operators.number(value);
    }
}
