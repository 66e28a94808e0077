package io.lazaret.core.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.core.error.LazaretException;
import io.lazaret.core.value.BadValue;
import io.lazaret.core.value.JsonValues;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
    private static final Map<?, ?> RECORD = (Map<?, ?>) JsonValues.parse("""
            {"price": 0.10, "quantity": 3, "total": 0.30, "name": "Zoë 😀", "secret": "kept-from-view", "none": null,
             "Unit Price": 2, "address": {"city": "Oslo"}, "lines": [{"n": 1, "sku": "a"}, {"n": 2.5, "sku": "b"}]}""");

    private static Object evaluate(String text) {
        Expression expression = Expression.parse(text);
        Object[] values = expression.variables().stream().map(RECORD::get).toArray();
        return expression.evaluate(values, IntStream.range(0, values.length).toArray(), NOW, ZoneOffset.UTC);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "total == quantity * price",
                "3.0 * 0.10 == 0.30 && 0.1 + 0.2 == 0.3",
                "0.1000000000000000000001 > 0.1",
                "'😀' != 'é' && -0.25 + 0.5 == 0.25 && 1 - -1.5 == 2.5 && 2 -1.5 == .5",
                "1e3 == 1000 && 1.5e-2 == 0.015 && 0x10 == 16 && 3u == 3",
                "9223372036854775807 + 1 > 9223372036854775807",
                "7 / 2 == 3.5 && int(7 / 2) == 3 && 7 % 2 == 1 && round(2 / 3, 2) == 0.67",
                "round(2.5) == 3 && floor(-0.1) == -1 && ceil(0.11, 1) == 0.2 && abs(-2) == 2",
                "size(name) == 5 && name.size() > 2 && name.substring(4) == '😀' && name.indexOf('😀') == 4",
                "name.upperAscii() == 'ZOë 😀' && ' a\\u00a0'.trim().lowerAscii() == 'a'",
                "'a.b.c'.replace('.', '') == 'abc' && 'a,b'.split(',').join('-') == 'a-b'",
                "name.matches('^Zo') && name.startsWith('Z') && !name.endsWith('Z') && name.contains(' ')",
                "none == null && price != null && !has(none) && has(address.city) && !has(address.zip.code)",
                "none == null || none > 0",
                "none > 0 || quantity == 3",
                "!(none > 0 && quantity == 4)",
                "coalesce(none, 0) == 0 && !(none in ['a'])",
                "row['Unit Price'] == 2 && address['city'] == 'Oslo' && 'city' in address",
                "lines.all(l, l.n >= 1) && lines.exists(l, l.sku == 'b') && lines.exists_one(l, l.n > 2)",
                "lines.map(l, l.n).sum() == 3.5 && lines.filter(l, l.n > 1)[0].sku == 'b'",
                "lines.all(a, lines.exists_one(b, a.sku == b.sku))",
                "quantity in [1, 3.0] && {'a': 1}['a'] == 1 && (quantity > 1 ? 'x' : 'y') == 'x'",
                "now() - duration('1h30m') == timestamp('2026-03-01 10:30:00') && now().getDayOfWeek() == 0",
                "date('2026-03-01') < now() && date('2026-02-28') + duration('1d') == date(now())",
                "date('01/03/2026', 'dd/MM/yyyy') == date('2026-03-01') && timestamp(86400.5) > date('1970-01-02')",
                "decimal('1.50') == 1.5 && string(1.50) == '1.50' && bool('yes') && !!true && --1 == 1"
            })
    void holds(String text) {
        assertThat(evaluate(text)).isEqualTo(true);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '"', textBlock = """
                    none > 0 => cannot compare NULL with a number
                    price * none == 1 => found NULL in place of a number
                    none > 0 || quantity == 4 => cannot compare NULL
                    secret == 3 => cannot compare text with a number
                    decimal(secret) > 0 => converts text that is not a number
                    timestamp(secret) < now() => is not a timestamp
                    now().getHours(secret) > 0 => out of range
                    date('1', secret) < now() => pattern
                    total / (quantity - 3) > 0 => divides by zero
                    lines[2].n > 0 => an item that the list does not have
                    secret.substring(0, 99) == '' => characters that the text does not have
                    decimal('1e999') * decimal('1e999') > 0 => exponent beyond 1000
                    """)
    void cannotBeEvaluatedAndQuotesNoValue(String text, String why) {
        assertThatThrownBy(() -> evaluate(text))
                .isInstanceOf(BadValue.class)
                .hasMessageContaining(why)
                .hasMessageNotContaining("kept");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '"', textBlock = """
                    price > => at character
                    price.sqrt() > 1 => there is no function 'sqrt'
                    size() > 1 => size does not take 0 arguments
                    name.matches('(?=a)') => not RE2
                    name.matches(secret) => text.matches('pattern')
                    lines.all(1, true) => list.all(x, expression)
                    now() > now() - duration('soon') => not a duration
                    """)
    void isRefusedWhenItIsRead(String text, String why) {
        assertThatThrownBy(() -> Expression.parse(text))
                .isInstanceOf(LazaretException.class)
                .hasMessageContaining(why);
    }

    @Test
    void workIsBounded() {
        String ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
        assertThatThrownBy(() -> evaluate((ten + ".all(x, ").repeat(12) + "true" + ")".repeat(12)))
                .hasMessageContaining("steps");
        assertThatThrownBy(() -> evaluate("'a'" + ".replace('a', 'aaaaaaaaaa')".repeat(12)))
                .hasMessageContaining("steps");
        assertThatThrownBy(() -> evaluate("[1]" + ".map(x, [x, x, x, x, x, x, x, x, x, x])".repeat(12)))
                .hasMessageContaining("steps");
    }

    @Test
    void namesAllThatItReads() {
        assertThat(Expression.parse("a.b + row['c/d'] + e.map(x, x.y + a.z)[f] + (g ? 1 : size(x))")
                        .reads())
                .containsExactly("/a/b", "/c~1d", "/e", "/a/z", "/f", "/g", "/x");
    }
}
