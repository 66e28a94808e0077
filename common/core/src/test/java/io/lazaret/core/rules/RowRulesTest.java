package io.lazaret.core.rules;

import static io.lazaret.core.rules.Verdicts.NOW;
import static io.lazaret.core.rules.Verdicts.chain;
import static io.lazaret.core.rules.Verdicts.codes;
import static io.lazaret.core.rules.Verdicts.words;
import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.event.Row;
import io.lazaret.core.expression.Expression;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowRulesTest {
    private static final TableName ORDERS = new TableName("public", "orders");

    private static TableSchema schema(String type) {
        return new TableSchema(ORDERS, 1, List.of(new Column("x", type, type, true)), List.of("x"));
    }

    private static Row row(String value) {
        return new Row(List.of("x"), new String[] {value});
    }

    private static Verdict judge(String contract, String type, String value) {
        return chain("table: shop.public.orders\n" + contract).judge(row(value), schema(type), NOW);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '`', nullValues = "NULL", textBlock = """
                    integer | min: 1 | NULL | passes
                    integer | required: true | NULL | x is missing
                    bigint | min: -9223372036854775807 | -9223372036854775808 | x is less than -9223372036854775807
                    bigint | type: string, pattern: '[0-9]{3}' | 123 | passes
                    numeric(12,2) | min: 0 | NaN | x is less than 0
                    numeric | max: 0 | NaN | x is more than 0
                    numeric | min: 0 | Infinity | passes
                    double precision | min: 0 | -Infinity | x is less than 0
                    real | max: 0.1 | 0.1 | passes
                    double precision | above: 0 | 5e-324 | passes
                    character(5) | format: currency | `EUR  ` | passes
                    character varying(5) | format: currency | `EUR  ` | x is not an ISO 4217 code
                    boolean | allowed: [true] | f | x is not one of true
                    date | min: 0001-01-01 | 0044-03-15 BC | x is before 0001-01-01
                    date | not_in_future: true | infinity | x is in the future
                    date | not_in_future: true | -infinity | passes
                    date | min: 2020-01-01 | 5874897-12-31 | passes
                    timestamp(3) with time zone | max: 2026-01-01T00:00:00Z | 2026-01-01 00:00:00.001+00 | x is after 2026-01-01T00:00:00Z
                    timestamp without time zone | not_in_future: true | 4713-01-01 00:00:00 BC | passes
                    text | min: 1 | 5 | x cannot be checked: cannot compare text with a number
                    text | type: integer, min: 1 | 5 | passes
                    text[] | items: {required: true, max_length: 4} | {a,"b\\"} ",NULL,"NULL"} | x[2] is missing
                    integer[] | items: {items: {min: 0}} | [0:1][1:1]={{1},{-1}} | x[1][0] is less than 0
                    date[] | min_length: 1 | {} | x is shorter than 1
                    jsonb | fields: {a: {type: decimal, min: 0}} | {"a": -0.1} | x.a is less than 0
                    jsonb | fields: {a: {}} | [] | x is a list, not an object
                    json | required: true | {"a": 1, "a": 2} | passes
                    json | fields: {a: {}} | {"a": 1, "a": 2} | x is not JSON, has a key twice, or is nested too deeply
                    """)
    void aColumn(String type, String field, String value, String expected) {
        assertThat(words(judge("fields: {x: {" + field + "}}", type, value))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '`', textBlock = """
                    numeric | x >= 0 | Infinity | passes
                    numeric | x >= 0 | NaN | x >= 0 cannot be evaluated: it cannot compare NaN or infinity with a number
                    timestamp with time zone | x > now() | infinity | passes
                    character(3) | x == 'a' | `a  ` | passes
                    integer[] | x.sum() == 3 | {1,2} | passes
                    jsonb | x.a.b == 1 | {"a": {"b": 2}} | x.a.b == 1 does not hold
                    integer | x | 1 | x cannot be evaluated: it found a number in place of true or false
                    """)
    void aRule(String type, String must, String value, String expected) {
        assertThat(words(judge("rules: [{code: R, must: \"" + must + "\"}]", type, value)))
                .isEqualTo(expected);
    }

    @Test
    void aColumnThatTheTableLacksDoesNotPassInSilence() {
        assertThat(codes(judge("fields: {y: {format: email}}", "text", "a")))
                .isEqualTo("QUARANTINE SCHEMA [UNKNOWN_COLUMN]");
        assertThat(codes(judge("rules: [{code: R, must: y == null}]", "text", "a")))
                .endsWith("[UNKNOWN_COLUMN]");
        assertThat(codes(judge("fields: {y: {mask: none}}", "text", "a"))).isEqualTo("passes [UNKNOWN_COLUMN]");
    }

    @Test
    void oneChainFollowsItsTableThroughAChangeOfType() {
        RuleChain chain = chain("table: shop.public.orders\nfields: {x: {allowed: [1]}}");

        assertThat(words(chain.judge(row("1.0"), schema("numeric"), NOW))).isEqualTo("passes");
        assertThat(words(chain.judge(row("1.0"), schema("text"), NOW))).isEqualTo("x is not one of 1");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '`', textBlock = """
                    character(4) | x.upperAscii() | `eur ` | EUR
                    numeric | -x | -1.50 | 1.50
                    date | x + duration('1d') | 2026-02-28 | 2026-03-01
                    timestamp with time zone | x - duration('1h') | 2026-01-01 00:30:00.5+00 | 2025-12-31 23:30:00.5+00
                    boolean | !x | t | f
                    """)
    void aRepairComputesPostgresText(String type, String expression, String value, String expected) {
        assertThat(RuleChain.NONE
                        .compute(Expression.parse(expression), row(value), schema(type), NOW)
                        .asString())
                .isEqualTo(expected);
    }

    @Test
    void theGlobThatSpellsOutMostOfTheNameDecides() {
        var rulebook = new Rulebook(
                1,
                Stream.of("*.public.*", "shop*.public.orders", "shop.public.orders")
                        .map(name -> chain("table: '" + name + "'"))
                        .toList());

        assertThat(rulebook.forTable("shop", ORDERS).contract().name()).isEqualTo("shop.public.orders");
        assertThat(rulebook.forTable("shop2", ORDERS).contract().name()).isEqualTo("shop*.public.orders");
        assertThat(rulebook.forTable("crm", ORDERS).contract().name()).isEqualTo("*.public.*");
        assertThat(rulebook.forTable("crm", new TableName("old", "orders")).version())
                .isZero();
    }
}
