package io.lazaret.core.mask;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.contract.Contract;
import io.lazaret.core.contract.ContractParser;
import io.lazaret.core.value.JsonValues;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MasksTest {
    private static final Masks MASKS = new Masks(ContractParser.parse("test.yaml", """
            stream: orders
            fields:
              currency: {mask: none}
              email: {}
              card: {mask: last4}
              pin: {mask: full}
              address: {mask: none, fields: {city: {}, street: {mask: shape}}}
              lines: {items: {fields: {sku: {mask: none}, note: {}}}}
              extra: {type: object}
            """));

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", textBlock = """
                    {"currency":"EURO","email":"Zoë.7@a.com "} | {"currency":"EURO","email":"Xxx.9@x.xxx "}
                    {"email":null,"curency":"EUR","vip":true,"sum":-1.50} | {"email":null,"curency":"XXX","vip":"•••","sum":"-9.99"}
                    {"card":"4111 1111 1111 1234"} | {"card":"9999 9999 9999 1234"}
                    {"card":"1234"} | {"card":"9934"}
                    {"pin":{"a":[1]}} | {"pin":"•••"}
                    {"address":{"city":"Oslo","street":"A 1","stret":"B 2"}} | {"address":{"city":"Oslo","street":"X 9","xxxxx":"X 9"}}
                    {"address":"A 1, Oslo"} | {"address":"X 9, Xxxx"}
                    {"lines":[{"sku":"a1","note":"hi"},"b2"]} | {"lines":[{"sku":"a1","note":"xx"},"x9"]}
                    {"extra":{"ann":1,"bob":2}} | {"extra":{"xxx":"9","xxx #2":"9"}}
                    {"ann@a.com":"हिन्दी\\t😀"} | {"xxx@x.xxx":"x*x*x*␉*"}
                    ["EUR"] | ["XXX"]
                    """)
    void aDocumentKeepsItsShape(String document, String shown) {
        assertThat(MASKS.mask(JsonValues.tree(JsonValues.parse(document)))).hasToString(shown);
    }

    @ParameterizedTest
    @CsvSource({
        "/currency, true, true",
        "/email, false, false",
        "/card, false, true",
        "/unknown, false, false",
        "/address, false, true",
        "/address/city, true, true",
        "/address/stret, false, false",
        "/lines, false, true",
        "/lines/0/sku, true, true",
        "/lines/-/note, false, false",
        "'', false, true"
    })
    void aPathIsOpenOnlyIfAllBelowItIs(String pointer, boolean open, boolean revealsAny) {
        assertThat(MASKS.isOpen(pointer)).isEqualTo(open);
        assertThat(MASKS.revealsAny(pointer)).isEqualTo(revealsAny);
    }

    @Test
    void bytesThatAreNoRecordShowWhereTheyBreak() {
        assertThat(Masks.ofBytes(new byte[] {'{', '"', 'a', '"', ':', '1', (byte) 0xff, 0}))
                .isEqualTo("{\"x\":9\uFFFD␀");
        assertThat(Masks.ofBytes("a".repeat(100_000).getBytes(UTF_8))).hasSize(2_001);
    }

    @Test
    void aTableWithoutAContractShowsOnlyItsColumnNames() {
        assertThat(new Masks(Contract.NONE).mask(JsonValues.tree(Map.of("a1b2$", "Ann"))))
                .hasToString("{\"a1b2$\":\"Xxx\"}");
    }
}
