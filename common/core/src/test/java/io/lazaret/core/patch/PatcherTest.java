package io.lazaret.core.patch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lazaret.core.contract.ContractParser;
import io.lazaret.core.error.LazaretException;
import io.lazaret.core.rules.RuleChain;
import io.lazaret.core.rules.Typing;
import io.lazaret.core.schema.Column;
import io.lazaret.core.schema.TableName;
import io.lazaret.core.schema.TableSchema;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class PatcherTest {
    private static final RuleChain EVENTS = new RuleChain(ContractParser.parse("orders.yaml", """
            stream: orders
            id_field: id
            fields:
              id: {type: string}
              currency: {type: string, mask: none}
              quantity: {type: integer, mask: none}
              price: {type: decimal}
              total: {type: decimal}
              email: {type: string}
              phone: {type: string, lookup: true}
              card: {type: string, mask: last4}
              pin: {type: string, mask: full}
              contacts: {type: object}
            """), 1);
    private static final RuleChain ROWS =
            new RuleChain(ContractParser.parse("t.yaml", "table: shop.public.orders\nfields: {id: {mask: none}}"), 2);
    private static final TableSchema ORDERS = new TableSchema(
            new TableName("public", "orders"),
            1,
            List.of(
                    new Column("id", "bigint", "bigint", false),
                    new Column("total", "numeric", "numeric", true),
                    new Column("note", "text", "text", true)),
            List.of("id"));
    private static final String EVENT = """
            {"id":"e1","currency":"eur","quantity":3,"price":0.10,"email":" Ann@Example.com","e_mail":"b@example.com",\
            "contacts":{"ann@example.com":1}}""";

    @Test
    void numbersStayExact() {
        ObjectNode patched = onEvent(patch("[{'op':'add','path':'/total','value':12345678901234567890.10}]"));

        assertThat(new String(Documents.write(patched), UTF_8))
                .contains("\"total\":12345678901234567890.10", "\"price\":0.10");
    }

    @Test
    void textFromAFormIsReadAsTheFieldsType() {
        Map<String, JsonNode> fields = Map.of("quantity", json("'7'"), "currency", json("'978'"));

        ObjectNode patched = onEvent(new Remedy(Remedy.Action.PATCH, null, fields, null, Map.of()));

        assertThat(patched.get("quantity")).hasToString("7");
        assertThat(patched.get("currency")).hasToString("\"978\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            currency | currency.upperAscii()                 | "EUR"
            currency | currency == 'eur' ? 'EUR' : currency  | "EUR"
            email    | email.trim().lowerAscii()             | "ann@example.com"
            email    | email.replace(' ', '')                | "Ann@Example.com"
            total    | quantity * price                      | 0.30
            total    | (quantity * price).round(1)           | 0.3
            """)
    void computes(String field, String expression, String expected) {
        assertThat(onEvent(computed(field, expression)).get(field)).hasToString(expected);
    }

    @Test
    void aMisnamedFieldMovesIntoItsMaskedPlace() {
        ObjectNode patched = onEvent(patch("[{'op':'move','from':'/e_mail','path':'/email'}]"));

        assertThat(patched.get("email").asString()).isEqualTo("b@example.com");
        assertThat(patched.has("e_mail")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'op':'test','path':'/email','value':'a@example.com'}",
                "{'op':'test','path':'','value':{}}",
                "{'op':'copy','from':'/email','path':'/currency'}",
                "{'op':'move','from':'/email','path':'/currency/inside'}",
                "{'op':'copy','from':'','path':'/currency'}",
                "{'op':'move','from':'/contacts','path':''}",
                "{'op':'copy','from':'/email','path':'/card'}",
                "{'op':'copy','from':'/email','path':'/phone'}",
                "{'op':'copy','from':'/email','path':'/id'}",
                "{'op':'copy','from':'/pin','path':'/email'}"
            })
    void noOperationShowsAMaskedValue(String operation) {
        assertRefused("MASKED_VALUE", () -> onEvent(patch("[" + operation + "]")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            currency | email
            currency | email.startsWith('a') ? 'EUR' : 'no'
            email    | email.startsWith('a') ? 'a@example.com' : 'no'
            email    | email.replace('a', '-')
            email    | email.substring(0, 1)
            total    | price * 1000
            total    | price - quantity
            total    | price + price
            total    | price.round(1) + price
            email    | contacts.ann
            card     | email.trim()
            email    | pin.trim()
            """)
    void noExpressionAsksAboutAMaskedValue(String field, String expression) {
        assertRefused("MASKED_VALUE", () -> onEvent(computed(field, expression)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'op':'remove','path':'%s'}",
                "{'op':'add','path':'%s','value':2}",
                "{'op':'copy','from':'%s','path':'/email'}"
            })
    void aMaskedKeyThatExistsIsAnsweredLikeOneThatDoesNot(String operation) {
        for (String path : List.of("/contacts/ann@example.com", "/contacts/bob@example.com")) {
            assertRefused("PATCH_DOES_NOT_APPLY", () -> onEvent(patch("[" + operation.formatted(path) + "]")));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'op':'replace','path':'/id','value':'1'}",
                "{'op':'remove','path':'/id'}",
                "{'op':'move','from':'/id','path':'/note'}",
                "{'op':'replace','path':'','value':{'id':'1'}}"
            })
    void aTablesKeyCannotBeWritten(String operation) {
        assertRefused("KEY_CHANGE", () -> onRow(patch("[" + operation + "]")));
    }

    @Test
    void aRowStaysTextInItsOwnColumns() {
        assertThat(onRow(patch("[{'op':'replace','path':'/total','value':1.50e3},{'op':'remove','path':'/note'}]")))
                .hasToString("{\"id\":\"1\",\"total\":\"1500\",\"note\":null}");
        assertRefused("PATCH_DOES_NOT_APPLY", () -> onRow(patch("[{'op':'add','path':'/colour','value':'red'}]")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[]",
                "{}",
                "[1]",
                "[{'op':'set','path':'/a','value':1}]",
                "[{'op':'add','path':'a','value':1}]",
                "[{'op':'add','path':'/a'}]",
                "[{'op':'copy','path':'/a'}]"
            })
    void aMalformedPatchIsRefused(String text) {
        assertRefused("BAD_PATCH", () -> onEvent(patch(text)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'a':[1,3]}      | {'op':'add','path':'/a/1','value':2}           | {'a':[1,2,3]}
            {'a':[1]}        | {'op':'add','path':'/a/-','value':null}        | {'a':[1,null]}
            {'a':[1]}        | {'op':'add','path':'/a/2','value':2}           |
            {'a':[1,2]}      | {'op':'replace','path':'/a/01','value':3}      |
            {'a':[1,2]}      | {'op':'replace','path':'/a/1','value':3}       | {'a':[1,3]}
            {'a':[1,2,3]}    | {'op':'move','from':'/a/0','path':'/a/2'}      | {'a':[2,3,1]}
            {'a':{}}         | {'op':'move','from':'/a','path':'/a/b'}        |
            {'a':1}          | {'op':'remove','path':'/b'}                    |
            {'/':1,'~1':2}   | {'op':'remove','path':'/~01'}                  | {'/':1}
            {'a':[1]}        | {'op':'test','path':'/a','value':[1.0]}        | {'a':[1]}
            {'a':1}          | {'op':'test','path':'/a','value':'1'}          |
            """)
    void operationsFollowTheRfc(String document, String operation, String expected) {
        Step step = Step.parse(1, json(operation));

        assertThat(step.applyTo(json(document), step.value()))
                .isEqualTo(Optional.ofNullable(expected).map(PatcherTest::json));
    }

    @Test
    void aPatchCannotDoubleItselfWithoutEnd() {
        String doubling = IntStream.range(0, 60)
                .mapToObj(i -> "{'op':'copy','from':'/currency','path':'/currency/-'}")
                .collect(Collectors.joining(","));

        assertThatThrownBy(() -> onEvent(patch("[{'op':'add','path':'/currency','value':['x']}," + doubling + "]")))
                .hasMessageContaining("1 MB");
    }

    private static void assertRefused(String code, Runnable attempt) {
        assertThatThrownBy(attempt::run)
                .isInstanceOfSatisfying(
                        LazaretException.class,
                        refusal -> assertThat(refusal.code())
                                .as(refusal.getMessage())
                                .isEqualTo(code));
    }

    private static ObjectNode onEvent(Remedy remedy) {
        var held = (ObjectNode) Documents.parse("event", EVENT);
        return new Patcher(Patch.of(remedy), EVENTS, null)
                .apply(held, false, expression -> EVENTS.compute(expression, held, Typing.JSON, Instant.EPOCH));
    }

    private static ObjectNode onRow(Remedy remedy) {
        return new Patcher(Patch.of(remedy), ROWS, ORDERS)
                .apply((ObjectNode) json("{'id':'1','total':'2','note':'n'}"), true, expression -> json("null"));
    }

    private static Remedy patch(String operations) {
        return new Remedy(Remedy.Action.PATCH, null, Map.of(), json(operations), Map.of());
    }

    private static Remedy computed(String field, String expression) {
        return new Remedy(Remedy.Action.PATCH, null, Map.of(), null, Map.of(field, expression));
    }

    private static JsonNode json(String text) {
        return Documents.parse("text", text.replace('\'', '"'));
    }
}
