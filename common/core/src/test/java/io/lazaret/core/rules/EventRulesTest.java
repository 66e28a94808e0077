package io.lazaret.core.rules;

import static io.lazaret.core.rules.Verdicts.NOW;
import static io.lazaret.core.rules.Verdicts.chain;
import static io.lazaret.core.rules.Verdicts.codes;
import static io.lazaret.core.rules.Verdicts.judge;
import static io.lazaret.core.rules.Verdicts.words;
import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.expression.Expression;
import io.lazaret.core.value.JsonValues;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

class EventRulesTest {
    private static final RuleChain ORDERS = chain("""
            stream: orders
            owner: billing
            id_field: id
            version_field: revision
            effective_field: placed
            fields:
              id: {type: string}
              quantity: {type: integer, required: true}
              price: {type: decimal}
              total: {type: decimal}
              channel: {allowed: [web, shop, test, halt], action: warn}
              lines: {items: {fields: {sku: {type: string, required: true}, due: {type: date}}}}
            rules:
              - {code: TOTAL_MISMATCH, when: has(total), must: total == quantity * price}
              - {code: TEST_ORDER, must: "channel != 'test'", action: drop, accepted_by: head of billing}
              - {code: HALT, must: "channel != 'halt'", action: fail}
              - {code: DEAR, when: "channel == 'shop'", must: price < 100, action: warn}
              - {code: OVERDUE, when: has(lines), must: "lines.all(l, l.due == null || l.due > now())"}
            """);

    /** What the fact table gets for the field, or else why the event is held. */
    private static String outcome(String settings, String field, String value, Typing typing) {
        Verdict verdict = judge(
                chain("stream: s\n%s\nfields: {x: {%s}}".formatted(settings, field)), "{\"x\": " + value + "}", typing);
        return verdict instanceof Verdict.Accepted accepted
                ? String.valueOf(accepted.fact().row().value(0))
                : words(verdict);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '`', textBlock = """
                    required: true | null | x is missing
                    format: email | null | null
                    type: string | 5 | x is a number, not text
                    type: integer | "5" | x is text, not a whole number
                    type: integer | 5.0 | 5
                    type: integer | 5.5 | x is not a whole number
                    type: integer | 9223372036854775808 | x does not fit in 64 bits. For such numbers, give the field the type decimal
                    type: decimal | 12345678901234567890.123456789010 | 12345678901234567890.123456789010
                    type: decimal | 1e3 | 1000
                    type: decimal, scale: 2 | 1.500 | 1.500
                    type: decimal, scale: 2 | 1.505 | x has more than 2 decimal places
                    type: decimal, min: 0.10 | 0.1 | 0.1
                    type: decimal, above: 0.10 | 0.1 | x is not above 0.10
                    type: integer, max: 9 | 10 | x is more than 9
                    type: decimal, allowed: [1, 2.5] | 2.50 | 2.50
                    type: boolean | "true" | x is text, not true or false
                    type: boolean, allowed: [true] | true | t
                    allowed: [NO, SE] | "NO" | NO
                    allowed: [NO, SE] | "no" | x is not one of NO, SE
                    pattern: 'O-[0-9]+' | "O-12" | O-12
                    pattern: 'O-[0-9]+' | "O-12\\n" | x does not match O-[0-9]+
                    max_length: 2 | "😀😀" | 😀😀
                    min_length: 1 | "" | x is shorter than 1
                    format: currency | "eur" | x is not an ISO 4217 code
                    format: country | "UK" | x is not an ISO 3166 two-letter code
                    format: email | "o'neil+a@bücher.example" | o'neil+a@bücher.example
                    format: email | "a@example" | x is not an e-mail address
                    format: email | "a@b@example.com" | x is not an e-mail address
                    format: email | "a..b@example.com" | x is not an e-mail address
                    format: uuid | "1-1-1-1-1" | x is not a UUID
                    format: uuid | "53581432-6C55-4ba2-a65f-72344a91553a" | 53581432-6C55-4ba2-a65f-72344a91553a
                    type: date | "2026-02-29" | x is not a day of the calendar
                    type: date, min: 2020-01-01 | "2019-12-31" | x is before 2020-01-01
                    type: date, not_in_future: true | "2026-03-01" | 2026-03-01
                    type: date, not_in_future: true | "2026-03-02" | x is in the future
                    type: timestamp | "2026-01-31 09:30" | 2026-01-31 09:30:00+00
                    type: timestamp | "2026-01-31T09:30:00.012+0530" | 2026-01-31 04:00:00.012+00
                    type: timestamp | "0001-01-01T00:00:00+01:00" | 0001-12-31 23:00:00+00 BC
                    type: timestamp | "2026-01-31" | x is not a timestamp such as 2026-01-31T09:30:00Z
                    type: timestamp | "2026-01-31T25:00:00Z" | x is not a moment of the calendar
                    type: timestamp | "2026-01-31T09:30:00.1234567Z" | x is finer than the microseconds that targets keep. To cut it, set truncate on the field
                    type: timestamp, truncate: true | "2026-01-31T09:30:00.1234567Z" | 2026-01-31 09:30:00.123456+00
                    type: timestamp, not_in_future: 5m | "2026-03-01T12:05:01Z" | x is in the future
                    type: any | "a" | "a"
                    type: list, max_length: 1 | [1, 2] | x is longer than 1
                    fields: {a: {type: timestamp}} | {"a": "2026-01-31 09:30", "b": 1.10} | {"a":"2026-01-31 09:30","b":1.10}
                    items: {fields: {a: {min: 1}}} | [{"a": 1}, {"a": 0}, 3] | x[1].a is less than 1; x[2] is a number, not an object
                    """)
    void aJsonValue(String field, String value, String expected) {
        assertThat(outcome("", field, value, Typing.JSON)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '`', textBlock = """
                    csv: {} | required: true | "" | x is missing
                    csv: {} | type: string | " 007 " | ` 007 `
                    csv: {} | type: integer | " +7 " | 7
                    csv: {} | type: integer | "٣" | x is not a number
                    csv: {} | type: decimal | "NaN" | x is not a number
                    csv: {} | type: decimal | "1e999999999" | x has more than 1000 digits or an exponent beyond 1000
                    csv: {} | type: decimal | "2,55" | x has a comma. If that is the decimal mark, set csv.decimal_comma in the contract
                    csv: {decimal_comma: true} | type: decimal | "-2,50" | -2.50
                    csv: {decimal_comma: true} | type: decimal | 2.5 | 2.5
                    csv: {decimal_comma: true} | type: decimal | "1.234" | x has a point, but csv.decimal_comma is set and thousands separators are not read
                    csv: {} | type: boolean | "TRUE" | t
                    csv: {} | type: date | "01/02/2026" | x is not a date such as 2026-01-31. For another form, set csv.date_format in the contract
                    csv: {date_format: dd/MM/yyyy} | type: date | "01/02/2026" | 2026-02-01
                    csv: {date_format: dd/MM/yyyy} | type: date | "2026-02-01" | 2026-02-01
                    csv: {date_format: dd/MM/yyyy} | type: date | "31/06/2026" | x does not follow the date pattern dd/MM/yyyy
                    csv: {date_format: yyyy-dd-MM} | type: date | "2026-02-13" | x does not follow the date pattern yyyy-dd-MM
                    csv: {timestamp_format: 'M/d/yy H:mm'} | type: timestamp | "12/1/10 8:26" | 2010-12-01 08:26:00+00
                    csv: {timestamp_format: 'yyyy-MM-dd HHmm'} | type: timestamp | "2010-12-01T08:26:00Z" | 2010-12-01 08:26:00+00
                    timezone: Europe/Oslo | type: timestamp | "2026-07-01 12:00:00" | 2026-07-01 10:00:00+00
                    timezone: Europe/Oslo | type: timestamp | "2026-10-25 02:30:00" | 2026-10-25 01:30:00+00
                    timezone: Europe/Oslo | type: timestamp | "2026-03-29 02:30:00" | x is a time that the clocks skipped in Europe/Oslo
                    csv: {} | items: {type: integer} | "[1, 2]" | [1,2]
                    """)
    void aCsvCell(String settings, String field, String cell, String expected) {
        assertThat(outcome(settings, field, cell, Typing.TEXT)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '`', textBlock = """
                    "quantity": 3, "price": 0.10, "total": 0.30 | passes []
                    "quantity": 3, "price": 0.10, "total": 0.31 | QUARANTINE BUSINESS [TOTAL_MISMATCH]
                    "quantity": 3, "total": 0.30 | QUARANTINE BUSINESS [TOTAL_MISMATCH]
                    "price": 0.10, "total": 0.30 | QUARANTINE SCHEMA [MISSING_QUANTITY]
                    "quantity": "3", "price": 0.10, "total": 0.30 | QUARANTINE SCHEMA [INVALID_QUANTITY]
                    "quantity": 3, "price": 1, "total": 1, "lines": [{}] | QUARANTINE SCHEMA [MISSING_LINES_SKU, TOTAL_MISMATCH]
                    "quantity": 1, "lines": [{"sku": "a", "due": "2020-01-01"}] | QUARANTINE BUSINESS [OVERDUE]
                    "quantity": 1, "channel": "fax" | passes [INVALID_CHANNEL]
                    "quantity": 1, "channel": 7 | QUARANTINE SCHEMA [INVALID_CHANNEL]
                    "quantity": 1, "channel": "shop", "price": 100 | passes [DEAR]
                    "quantity": 1, "channel": "shop" | QUARANTINE BUSINESS [DEAR]
                    "channel": "test" | DROP SCHEMA [MISSING_QUANTITY, TEST_ORDER]
                    "quantity": 1, "channel": "halt" | FAIL BUSINESS [HALT]
                    "quantity": 1, "revision": -1 | QUARANTINE SCHEMA [INVALID_REVISION]
                    """)
    void stagesAndActions(String members, String expected) {
        assertThat(codes(judge(ORDERS, "{\"id\": \"e1\", " + members + "}", Typing.JSON)))
                .isEqualTo(expected);
    }

    @Test
    void aRuleThatMeetsNullSaysWhichFieldItWas() {
        var held = (Verdict.Rejected)
                judge(ORDERS, "{\"id\": \"e1\", \"revision\": 2, \"quantity\": 3, \"total\": 1}", Typing.JSON);

        assertThat(held.violations().get(0).field()).isEqualTo("/price");
        assertThat(words(held)).contains("cannot be evaluated").endsWith("(price is NULL)");
        assertThat(held.key()).isEqualTo(new EventKey("e1", 2));
    }

    @Test
    void anEventIsKnownByItsIdAndHeldWithoutOne() {
        var accepted = (Verdict.Accepted)
                judge(ORDERS, "{\"id\": \"e1\", \"quantity\": 1, \"placed\": \"2026-01-01 10:00\"}", Typing.JSON);

        assertThat(accepted.fact().key()).isEqualTo(new EventKey("e1", 0));
        assertThat(accepted.fact().effectiveAt()).isEqualTo("2026-01-01T10:00:00Z");
        assertThat(codes(judge(ORDERS, "{\"id\": \" \", \"quantity\": 1}", Typing.JSON)))
                .endsWith("[MISSING_ID]");
    }

    @Test
    void aLongListOfBadItemsGivesFewMessages() {
        String lines = String.join(",", Collections.nCopies(50_000, "{}"));
        var held = (Verdict.Rejected)
                judge(ORDERS, "{\"id\": \"e1\", \"quantity\": 1, \"lines\": [" + lines + "]}", Typing.JSON);

        assertThat(held.violations()).hasSize(20);
    }

    @Test
    void aRepairCannotBringInWhatNoTargetHolds() {
        ObjectNode patched =
                JsonNodeFactory.instance.objectNode().put("id", "a\0").put("quantity", 1);

        assertThat(words(ORDERS.judge(patched, Typing.JSON, NOW))).isEqualTo("id holds a NUL character");
    }

    @Test
    void aRepairComputesFromTypedValuesAndFromThoseThatHaveNoTypeYet() {
        JsonNode event = JsonValues.tree(JsonValues.parse("{\"quantity\": \"3\", \"price\": 0.10, \"qty\": 4}"));

        assertThat(ORDERS.compute(Expression.parse("int(quantity) * price + qty"), event, Typing.JSON, NOW))
                .hasToString("4.30");
        assertThat(ORDERS.compute(Expression.parse("quantity * price"), event, Typing.TEXT, NOW))
                .hasToString("0.30");
    }
}
