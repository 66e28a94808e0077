package io.lazaret.core.patch;

import static org.assertj.core.api.Assertions.assertThat;

import io.lazaret.core.contract.ContractParser;
import io.lazaret.core.rules.RuleChain;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class GuessingTest {
    private static final RuleChain CHAIN = new RuleChain(ContractParser.parse("orders.yaml", """
            stream: orders
            fields:
              quantity: {type: integer, mask: none}
              most: {type: integer, mask: none}
              price: {type: decimal}
              total: {type: decimal}
              fee: {type: decimal}
              note: {}
              lines: {items: {fields: {amount: {type: decimal}}}}
            rules:
              - {code: TOTAL, must: total == quantity * price}
              - {code: MOST, must: quantity <= most}
              - {code: FEE, must: fee >= 0}
              - {code: LINES, must: "lines.all(line, line.amount >= lines[0].amount)"}
            """), 1);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | {'op':'add','path':'/total','value':5}
            true  | {'op':'add','path':'/quantity','value':5}
            true  | {'op':'add','path':'/lines/0/amount','value':5}
            true  | {'op':'add','path':'/fee','value':5},{'op':'copy','from':'/price','path':'/fee'}
            false | {'op':'add','path':'/total','value':5},{'op':'add','path':'/price','value':5}
            false | {'op':'add','path':'/most','value':5}
            false | {'op':'add','path':'/fee','value':5}
            false | {'op':'add','path':'/note','value':'n'}
            """)
    void aGuessLetsARuleWeighItAgainstAMaskedValue(boolean guess, String steps) {
        JsonNode operations = Documents.parse("patch", "[" + steps.replace('\'', '"') + "]");

        assertThat(Guessing.isGuess(
                        Patch.of(new Remedy(Remedy.Action.PATCH, null, Map.of(), operations, Map.of())), CHAIN))
                .isEqualTo(guess);
    }
}
